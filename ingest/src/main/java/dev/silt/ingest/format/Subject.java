package dev.silt.ingest.format;

import dev.silt.core.change.TableName;
import dev.silt.ingest.dialect.Action;
import org.jspecify.annotations.Nullable;

/**
 * What a message is about, which is enough to tell whose it is.
 *
 * @param table for a tombstone, the one that its key or headers name
 * @param problem why an unreadable message is so
 */
public record Subject(Kind kind, @Nullable TableName table, String problem) {
    static final Subject NOTICE = new Subject(Kind.NOTICE, null);

    public enum Kind {
        NOTICE,
        UPSERT,
        DELETE,
        TRUNCATE,
        TOMBSTONE,
        UNREADABLE
    }

    Subject(Kind kind, @Nullable TableName table) {
        this(kind, table, "");
    }

    static Subject of(@Nullable Action action, @Nullable TableName table) {
        if (action == null) {
            return NOTICE;
        }
        return switch (action.operation()) {
            case UPSERT -> new Subject(Kind.UPSERT, table);
            case DELETE -> new Subject(Kind.DELETE, table);
            case TRUNCATE -> new Subject(Kind.TRUNCATE, table);
        };
    }

    /** The table whose change this is, even if the rest of it cannot be read. */
    public @Nullable TableName changed() {
        return kind == Kind.TOMBSTONE ? null : table;
    }
}
