package dev.silt.ingest.binary;

import dev.silt.ingest.json.BadMessage;

/** Why bytes are not a value of their schema. It carries no stack trace, since a topic may hold millions of such. */
public final class Malformed extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final String path;
    private final String problem;

    public Malformed(String problem) {
        this("", problem);
    }

    private Malformed(String path, String problem) {
        super(path.isEmpty() ? problem : "in field " + BadMessage.excerpt(path) + ", " + problem, null, false, false);
        this.path = path;
        this.problem = problem;
    }

    public Malformed within(String field) {
        return new Malformed(path.isEmpty() ? field : field + "." + path, problem);
    }
}
