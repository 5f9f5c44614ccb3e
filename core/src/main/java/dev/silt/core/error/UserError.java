package dev.silt.core.error;

import org.jspecify.annotations.Nullable;

/** A fault that the user can mend. Its message says what happened, where, and what to do; it needs no stack trace.
 * A row's values stand only in the problem, and there after a colon or a double quote, where notifications cut it off. */
public class UserError extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final String problem;
    private final String remedy;

    public UserError(String problem, String remedy) {
        this(problem, remedy, null);
    }

    public UserError(String problem, String remedy, @Nullable Throwable cause) {
        super(sentence(problem) + " " + remedy, cause);
        this.problem = problem;
        this.remedy = remedy;
    }

    private static String sentence(String text) {
        return (text.endsWith(".") || text.endsWith("?") || text.endsWith(";")) ? text : text + ".";
    }

    /** The same fault, after a sentence that says where it is. */
    public UserError within(String context) {
        return new UserError(sentence(context) + " " + problem, remedy, this);
    }

    public String remedy() {
        return remedy;
    }

    /** What happened, without the remedy. */
    public String problem() {
        return problem;
    }
}
