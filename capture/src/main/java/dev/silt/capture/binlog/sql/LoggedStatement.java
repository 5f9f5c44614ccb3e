package dev.silt.capture.binlog.sql;

import dev.silt.core.change.TableName;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Which tables a statement of the log touches, and how. It reads names only, so any syntax of columns will do. */
public final class LoggedStatement {
    private final String sql;
    private final String database;
    private final boolean foldsNames;
    private final Tokens tokens;
    private final Set<TableName> defined = new LinkedHashSet<>();
    private final Set<TableName> replaced = new HashSet<>();
    private final Set<String> vacatedColumns = new HashSet<>();
    private final Set<String> writtenNames = new HashSet<>();
    private @Nullable String droppedDatabase;
    private @Nullable TableName truncated;
    private boolean createsIfAbsent;

    /** @param foldsNames whether the server stores the names of tables in lower case */
    public LoggedStatement(String sql, String database, boolean foldsNames) {
        this.sql = sql;
        this.database = database;
        this.foldsNames = foldsNames;
        tokens = new Tokens(sql);
        if (tokens.take("SET") && tokens.take("STATEMENT")) {
            tokens.skipPast("FOR");
        }
        switch (tokens.next().toUpperCase(Locale.ROOT)) {
            case "CREATE" -> readCreate();
            case "ALTER" -> readAlter();
            case "DROP" -> readDrop();
            case "RENAME" -> readRename();
            case "TRUNCATE" -> {
                tokens.take("TABLE");
                truncated = table();
            }
            case "INSERT", "UPDATE", "DELETE", "REPLACE", "LOAD", "WITH" -> {
                while (tokens.hasNext()) {
                    writtenNames.add(folded(tokens.next()));
                }
            }
            default -> {}
        }
    }

    public String sql() {
        return sql;
    }

    public String database() {
        return database;
    }

    /** The tables that it names whose definition may change. */
    public Set<TableName> defined() {
        return defined;
    }

    public boolean mayDefine(TableName table) {
        return defined.contains(table) || table.schema().equals(droppedDatabase);
    }

    public boolean mayDefineAny() {
        return !defined.isEmpty() || droppedDatabase != null;
    }

    /** Whether rows of a table that was there come or go. */
    public boolean replaces(TableName table) {
        return replaced.contains(table) || table.schema().equals(droppedDatabase);
    }

    /** Whether it does nothing to a table that is there. */
    public boolean createsIfAbsent() {
        return createsIfAbsent;
    }

    /** The names of the columns that it drops or renames, in lower case. */
    public Set<String> vacatedColumns() {
        return vacatedColumns;
    }

    public Optional<TableName> truncated() {
        return Optional.ofNullable(truncated);
    }

    /** A session may set a binlog_format of its own, and then logs its statements in place of rows. */
    public boolean mayWrite(TableName table) {
        return writtenNames.contains(table.table())
                && (table.schema().equals(database) || writtenNames.contains(table.schema()));
    }

    private void readCreate() {
        boolean replaces = tokens.take("OR");
        tokens.skip("REPLACE", "UNIQUE", "ONLINE", "OFFLINE");
        if (tokens.take("TABLE")) {
            createsIfAbsent = tokens.isAt("IF");
            TableName table = table();
            defined.add(table);
            if (!createsIfAbsent) {
                replaced.add(table);
            }
        } else if (replaces || tokens.isAt("INDEX")) {
            readIndexOrDatabase();
        }
    }

    private void readDrop() {
        if (tokens.take("TABLE", "TABLES")) {
            do {
                replace(table());
            } while (tokens.take(","));
        } else {
            readIndexOrDatabase();
        }
    }

    private void readIndexOrDatabase() {
        if (tokens.take("INDEX")) {
            tokens.skipPast("ON");
            defined.add(table());
        } else if (tokens.take("DATABASE", "SCHEMA")) {
            droppedDatabase = folded(name());
        }
    }

    private void readRename() {
        if (tokens.take("TABLE", "TABLES")) {
            do {
                replace(table());
                tokens.skipPast("TO");
                replace(table());
            } while (tokens.take(","));
        }
    }

    /** With IGNORE, rows that break a new unique key are deleted. */
    private void readAlter() {
        tokens.take("ONLINE");
        boolean ignores = tokens.take("IGNORE");
        if (!tokens.take("TABLE")) {
            return;
        }
        TableName table = table();
        defined.add(table);
        boolean replaces = ignores;
        while (tokens.hasNext()) {
            replaces |= readClause();
        }
        if (replaces) {
            replaced.add(table);
        }
    }

    /** Takes a token or more, and tells whether they make the table's rows come or go. */
    private boolean readClause() {
        if (tokens.take("RENAME")) {
            if (tokens.take("COLUMN")) {
                readColumnRename();
            } else if (!tokens.isAt("INDEX", "KEY")) {
                tokens.take("TO", "AS", "=");
                replace(table());
                return true;
            }
        } else if (tokens.take("CHANGE")) {
            tokens.take("COLUMN");
            readColumnRename();
        } else if (tokens.take("TABLE")) {
            // Only EXCHANGE PARTITION and MariaDB's CONVERT name a second table.
            replace(table());
            return true;
        } else if (tokens.take("DROP")) {
            if (tokens.isAt("PARTITION")) {
                return true;
            }
            if (tokens.take("COLUMN")
                    || !tokens.isAt("INDEX", "KEY", "PRIMARY", "FOREIGN", "CONSTRAINT", "CHECK", "DEFAULT")) {
                vacatedColumns.add(name().toLowerCase(Locale.ROOT));
            }
        } else if (tokens.take("TRUNCATE", "IMPORT", "DISCARD")) {
            return tokens.isAt("PARTITION", "TABLESPACE");
        } else {
            tokens.next();
        }
        return false;
    }

    private void readColumnRename() {
        String old = name().toLowerCase(Locale.ROOT);
        tokens.take("TO");
        if (!tokens.next().equalsIgnoreCase(old)) {
            vacatedColumns.add(old);
        }
    }

    private void replace(TableName table) {
        defined.add(table);
        replaced.add(table);
    }

    private TableName table() {
        String first = folded(name());
        return tokens.take(".") ? new TableName(first, folded(tokens.next())) : new TableName(folded(database), first);
    }

    private String name() {
        tokens.skip("IF", "NOT", "EXISTS");
        return tokens.next();
    }

    private String folded(String name) {
        return foldsNames ? name.toLowerCase(Locale.ROOT) : name;
    }
}
