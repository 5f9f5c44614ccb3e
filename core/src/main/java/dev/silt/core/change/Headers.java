package dev.silt.core.change;

import org.jspecify.annotations.Nullable;

/** The headers of a message. */
@FunctionalInterface
public interface Headers {
    Headers NONE = name -> null;

    byte @Nullable [] get(String name);

    /** Whether it is sure that there are no more than so many, which spares looking for others. */
    default boolean areAtMost(int count) {
        return false;
    }
}
