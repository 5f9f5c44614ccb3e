package dev.silt.ingest.json;

import static java.util.Objects.requireNonNull;

/** Why one message cannot be decoded. It carries no stack trace, since a topic may hold millions of such messages. */
public final class BadMessage extends RuntimeException {
    private static final long serialVersionUID = 1;
    private static final int QUOTED_CHARACTERS = 60;

    private final String field;
    private final String problem;

    /** Takes a clause about the whole message. */
    public BadMessage(String reason) {
        this("", reason);
    }

    /** Takes a clause whose subject is the field. */
    public BadMessage(String field, String problem) {
        super(field.isEmpty() ? problem : "field " + field + " " + problem, null, false, false);
        this.field = field;
        this.problem = problem;
    }

    /** Keeps a piece of a message short enough for a reason. */
    public static String excerpt(String text) {
        return text.length() <= QUOTED_CHARACTERS ? text : text.substring(0, QUOTED_CHARACTERS) + "...";
    }

    public BadMessage within(String parent) {
        return field.isEmpty() ? this : new BadMessage(parent + "." + field, problem);
    }

    public String reason() {
        return requireNonNull(getMessage());
    }
}
