package dev.silt.table.index;

import org.rocksdb.InfoLogLevel;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes the errors of every index into Silt's log, so that none keeps a log file open. */
final class IndexLog extends org.rocksdb.Logger {
    private static final Logger LOG = LoggerFactory.getLogger(IndexLog.class);

    IndexLog() {
        super(InfoLogLevel.ERROR_LEVEL);
    }

    @Override
    protected void log(InfoLogLevel level, String message) {
        if (level != InfoLogLevel.HEADER_LEVEL) {
            LOG.warn("Key index: {}", message);
        }
    }
}
