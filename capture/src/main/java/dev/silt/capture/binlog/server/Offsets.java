package dev.silt.capture.binlog.server;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The offsets of Silt's binlog connectors. One is always between two transactions. */
public final class Offsets {
    static final String FILE = "file";
    static final String POSITION = "pos";
    private static final String GTIDS = "gtids";
    private static final String SERVER = "server";

    private Offsets() {}

    /**
     * The offset of that position.
     *
     * @param server whose log the position is in
     * @param gtids all that are before it, or null where the log has none
     */
    public static Map<String, Object> of(String server, Position position, @Nullable String gtids) {
        return gtids == null
                ? Map.of(SERVER, server, FILE, position.file(), POSITION, position.offset())
                : Map.of(SERVER, server, FILE, position.file(), POSITION, position.offset(), GTIDS, gtids);
    }

    public static String serverOf(Map<String, ?> offset) {
        return String.valueOf(offset.get(SERVER));
    }

    public static @Nullable String gtidsOf(Map<String, ?> offset) {
        return (String) offset.get(GTIDS);
    }
}
