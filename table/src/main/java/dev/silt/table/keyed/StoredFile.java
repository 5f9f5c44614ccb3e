package dev.silt.table.keyed;

import dev.silt.table.log.DataFile;
import org.roaringbitmap.RoaringBitmap;

/**
 * A live file of the table or of its ledger.
 *
 * @param deleted the positions in its deletion vector; never changed in place
 */
record StoredFile(DataFile file, RowNumbers numbers, RoaringBitmap deleted) {

    String path() {
        return file.path();
    }

    boolean isHidden() {
        return Ledger.holds(file);
    }

    long liveRows() {
        return file.liveRecords();
    }
}
