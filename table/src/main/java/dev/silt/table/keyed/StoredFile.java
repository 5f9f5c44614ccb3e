package dev.silt.table.keyed;

import dev.silt.table.log.DataFile;
import dev.silt.table.log.DeletionVector;
import dev.silt.table.log.DeletionVectors;
import dev.silt.table.storage.TableFolder;
import org.roaringbitmap.RoaringBitmap;

/**
 * A live file of the table or of its ledger.
 *
 * @param deleted the positions in its deletion vector; never changed in place
 */
record StoredFile(DataFile file, RowNumbers numbers, RoaringBitmap deleted) {

    /** For reading a file past the index. */
    static StoredFile unnumbered(TableFolder folder, DataFile file) {
        return new StoredFile(file, RowNumbers.consecutive(0, file.records()), deletedIn(folder, file));
    }

    static RoaringBitmap deletedIn(TableFolder folder, DataFile file) {
        DeletionVector vector = file.deletionVector();
        return vector == null ? new RoaringBitmap() : DeletionVectors.read(folder, vector);
    }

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
