package dev.silt.capture.binlog.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Splits SQL into words, quoted names, strings and signs. Comments are skipped, except those that the server runs. */
public final class Tokens {
    private static final Pattern RUN_COMMENT = Pattern.compile("/\\*M?!\\d*");

    /** {@code source} is how it was written, and {@code text} what that stands for. */
    private record Token(String source, String text) {}

    private static final Token END = new Token("", "");

    private final String sql;
    private int at;
    private Token current;

    public Tokens(String sql) {
        this.sql = sql;
        current = read();
    }

    public static String quoted(String name) {
        return "`" + name.replace("`", "``") + "`";
    }

    /** The strings in the text, each with its quotes and escapes. */
    public static List<String> literalsOf(String sql) {
        List<String> literals = new ArrayList<>();
        for (Tokens tokens = new Tokens(sql); tokens.hasNext(); tokens.next()) {
            if (tokens.current.source.startsWith("'")) {
                literals.add(tokens.current.source);
            }
        }
        return literals;
    }

    public boolean hasNext() {
        return !current.source.isEmpty();
    }

    /** Without quotes and escapes, and empty at the end. */
    public String next() {
        String text = current.text;
        current = read();
        return text;
    }

    /** Whether one of these words or signs is next, unquoted. */
    public boolean isAt(String... choices) {
        return Stream.of(choices).anyMatch(current.source::equalsIgnoreCase);
    }

    /** Takes the next token if it is one of these. */
    public boolean take(String... choices) {
        boolean found = isAt(choices);
        if (found) {
            next();
        }
        return found;
    }

    /** Takes tokens as long as they are among these. */
    public void skip(String... choices) {
        while (isAt(choices)) {
            next();
        }
    }

    /** Takes tokens up to this one, and it too. */
    public void skipPast(String word) {
        while (hasNext() && !take(word)) {
            next();
        }
    }

    private Token read() {
        skipComments();
        if (at >= sql.length()) {
            return END;
        }
        int start = at;
        char first = sql.charAt(at++);
        if (first == '\'' || first == '"' || first == '`') {
            String text = unquote(first);
            return new Token(sql.substring(start, at), text);
        }
        while (isInWord(first) && at < sql.length() && isInWord(sql.charAt(at))) {
            at++;
        }
        String word = sql.substring(start, at);
        return new Token(word, word);
    }

    private static boolean isInWord(char character) {
        return Character.isLetterOrDigit(character) || character == '_' || character == '$' || character > 127;
    }

    private String unquote(char quote) {
        StringBuilder text = new StringBuilder();
        while (at < sql.length()) {
            char character = sql.charAt(at++);
            if (character == quote) {
                if (at == sql.length() || sql.charAt(at) != quote) {
                    break;
                }
                at++;
            } else if (character == '\\' && quote != '`' && at < sql.length()) {
                character = sql.charAt(at++);
                int control = "0bnrtZ".indexOf(character);
                character = control < 0 ? character : "\0\b\n\r\t\032".charAt(control);
            }
            text.append(character);
        }
        return text.toString();
    }

    private void skipComments() {
        while (at < sql.length()) {
            if (sql.charAt(at) <= ' ') {
                at++;
            } else if (sql.startsWith("/*", at)) {
                var run = RUN_COMMENT.matcher(sql).region(at, sql.length());
                at = run.lookingAt() ? run.end() : after("*/", at + 2);
            } else if (sql.startsWith("*/", at)) {
                at += 2;
            } else if (sql.charAt(at) == '#'
                    || (sql.startsWith("--", at) && (at + 2 == sql.length() || sql.charAt(at + 2) <= ' '))) {
                at = after("\n", at);
            } else {
                return;
            }
        }
    }

    private int after(String end, int from) {
        int found = sql.indexOf(end, from);
        return found < 0 ? sql.length() : found + end.length();
    }
}
