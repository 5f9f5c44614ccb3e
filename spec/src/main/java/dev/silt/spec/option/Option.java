package dev.silt.spec.option;

import org.jspecify.annotations.Nullable;

/**
 * One key of the pipeline file. The parser's checks, the JSON Schema and the reference all come from here.
 *
 * @param defaultText the default as a user would write it, or null when there is none or the description gives it
 */
public record Option<T>(
        String key,
        ValueType<T> type,
        boolean required,
        @Nullable String defaultText,
        String description) {

    public static <T> Option<T> required(String key, ValueType<T> type, String description) {
        return new Option<>(key, type, true, null, description);
    }

    public static <T> Option<T> optional(String key, ValueType<T> type, String description) {
        return new Option<>(key, type, false, null, description);
    }

    public static <T> Option<T> withDefault(String key, ValueType<T> type, String defaultText, String description) {
        return new Option<>(key, type, false, defaultText, description);
    }
}
