package dev.silt.table.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.silt.table.storage.TableFolder;
import io.delta.kernel.internal.deletionvectors.Base85Codec;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.spark.sql.delta.deletionvectors.RoaringBitmapArray;
import org.apache.spark.sql.delta.deletionvectors.RoaringBitmapArrayFormat;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.roaringbitmap.RoaringBitmap;

class DeletionVectorsTests {
    @TempDir
    Path root;

    @Test
    void randomBitmapsShareAFileAndMeanTheSameToDelta() throws IOException {
        TableFolder folder = TableFolder.local(root);
        Random random = new Random(1);
        List<RoaringBitmap> bitmaps = new ArrayList<>();
        for (int i = 0; i < 30; i++) {
            RoaringBitmap rows = RoaringBitmap.bitmapOf(
                    random.ints(random.nextInt(9000), 0, 1 << (i + 1)).toArray());
            rows.add(100L, 100L + random.nextInt(70_000));
            bitmaps.add(rows);
        }

        List<DeletionVector> vectors = DeletionVectors.write(folder, "_silt/ledger", bitmaps);

        assertThat(folder.list("_silt/ledger")).hasSize(1);
        for (int i = 0; i < vectors.size(); i++) {
            DeletionVector vector = vectors.get(i);
            assertThat(DeletionVectors.read(folder, vector)).isEqualTo(bitmaps.get(i));
            byte[] body = folder.read(vector.relativePath(), vector.offset() + 4, vector.sizeInBytes());
            assertThat(RoaringBitmapArray.readFrom(body).toArray())
                    .isEqualTo(bitmaps.get(i).stream().asLongStream().toArray());
        }
    }

    @Test
    void inlineAndAbsoluteVectorsAreRead() {
        RoaringBitmap rows = RoaringBitmap.bitmapOf(3, 70_000);
        RoaringBitmapArray deltas = new RoaringBitmapArray();
        rows.stream().forEach(deltas::add);
        TableFolder folder = TableFolder.local(root.resolve("table"));
        for (var format : List.of(RoaringBitmapArrayFormat.Portable(), RoaringBitmapArrayFormat.Native())) {
            byte[] bytes = deltas.serializeAsByteArray(format);
            assertThat(DeletionVectors.read(
                            folder, new DeletionVector("i", Base85Codec.encodeBytes(bytes), null, bytes.length, 2)))
                    .isEqualTo(rows);
        }

        TableFolder elsewhere = TableFolder.local(root.resolve("else where"));
        DeletionVector stored =
                DeletionVectors.write(elsewhere, "", List.of(rows)).get(0);
        String uri = elsewhere.resolve(stored.relativePath()).toUri().toString();
        assertThat(DeletionVectors.read(folder, new DeletionVector("p", uri, stored.offset(), stored.sizeInBytes(), 2)))
                .isEqualTo(rows);
    }

    @Test
    void aDamagedVectorIsNotBelieved() throws IOException {
        TableFolder folder = TableFolder.local(root);
        DeletionVector vector = DeletionVectors.write(folder, "", List.of(RoaringBitmap.bitmapOf(1)))
                .get(0);
        byte[] file = folder.read(vector.relativePath()).orElseThrow();
        file[file.length - 6]++;
        folder.put(vector.relativePath(), file);

        assertThatThrownBy(() -> DeletionVectors.read(folder, vector))
                .rootCause()
                .hasMessageContaining("checksum");
    }

    @Test
    void aVectorWidensTheBoundsAndKeepsEveryDigit() {
        String bounds = "\"minValues\":{\"tightBounds\":12345678901234567890.1234567890,\"z\":-0.0,\"s\":\"}\"}";
        DataFile file = new DataFile("a", Map.of(), 1, 1, 5, "{" + bounds + ",\"numRecords\":5,\"tightBounds\":true}");

        assertThat(file.withDeletionVector(new DeletionVector("i", "", null, 0, 1))
                        .stats())
                .isEqualTo("{\"tightBounds\":false,\"numRecords\":5," + bounds + "}");
    }
}
