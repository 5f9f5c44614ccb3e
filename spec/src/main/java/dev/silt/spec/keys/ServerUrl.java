package dev.silt.spec.keys;

import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a server's URL, with their escapes undone. {@link java.net.URI} is of no use here: it refuses host names
 * with an underscore, which containers have, and its errors quote the password.
 *
 * @param host without the brackets of an IPv6 address
 * @param rawPath as written, with its leading slash
 */
record ServerUrl(
        String scheme,
        @Nullable String user,
        @Nullable String password,
        String host,
        @Nullable Integer port,
        String rawPath,
        Map<String, String> parameters) {
    private static final Pattern FORM = Pattern.compile("(?<scheme>[A-Za-z]++)://"
            + "(?:(?<user>[^:/?#]*)(?::(?<password>[^/?#]*))?@)?"
            + "(?:\\[(?<ipv6>[\\p{XDigit}:.]++)]|(?<host>[\\w.-]++))(?::(?<port>\\d{1,5}))?"
            + "(?<path>/[^?#@]*+)?(?:\\?(?<query>[^#]*+))?");
    private static final int LONGEST = 8_192;

    /** Empty for text of another form. */
    static Optional<ServerUrl> parse(String text) {
        Matcher parts = FORM.matcher(text);
        if (text.length() > LONGEST
                || !parts.matches()
                || Pattern.compile("%(?!\\p{XDigit}{2})").matcher(text).find()) {
            return Optional.empty();
        }
        return Optional.of(new ServerUrl(
                        parts.group("scheme").toLowerCase(Locale.ROOT),
                        parts.group("user") == null ? null : unescaped(parts.group("user")),
                        parts.group("password") == null ? null : unescaped(parts.group("password")),
                        Objects.requireNonNullElse(parts.group("ipv6"), parts.group("host")),
                        parts.group("port") == null ? null : Integer.valueOf(parts.group("port")),
                        Objects.requireNonNullElse(parts.group("path"), ""),
                        parameters(Objects.requireNonNullElse(parts.group("query"), ""))))
                .filter(url -> url.port == null || (url.port >= 1 && url.port <= 65_535));
    }

    private static Map<String, String> parameters(String query) {
        Map<String, String> parameters = new LinkedHashMap<>();
        Pattern.compile("([^&=]+)(?:=([^&]*))?")
                .matcher(query)
                .results()
                .forEach(pair -> parameters.put(
                        unescaped(pair.group(1)), unescaped(Objects.requireNonNullElse(pair.group(2), ""))));
        return parameters;
    }

    /** A plus stays a plus: only HTML forms write a space so. */
    static String unescaped(String text) {
        return URLDecoder.decode(text.replace("+", "%2B"), StandardCharsets.UTF_8);
    }

    /** Leaves out the credentials and the query, which may hold secrets. */
    @Override
    public String toString() {
        return scheme + "://" + (host.contains(":") ? "[" + host + "]" : host) + (port == null ? "" : ":" + port)
                + rawPath;
    }
}
