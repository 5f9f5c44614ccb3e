package dev.silt.ingest.order;

/** The producers whose positions order a key's changes. */
public enum Connector {
    POSTGRES("the Postgres commit order (source.sequence)"),
    BINLOG("the binlog position (source.file, source.pos)"),
    SQL_SERVER("the SQL Server commit LSN (source.commit_lsn)"),
    ORACLE("the Oracle commit SCN (source.commit_scn)"),
    MAXWELL("the binlog position (position)"),
    GOLDENGATE("the trail position (pos)");

    private final String order;

    Connector(String order) {
        this.order = order;
    }

    public String order() {
        return order;
    }
}
