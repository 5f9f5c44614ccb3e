package dev.silt.table.parquet;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.jspecify.annotations.Nullable;
import org.xerial.snappy.Snappy;

/** Calls Snappy directly, as Parquet's own codecs load Hadoop's configuration. Those serve other writers' files. */
final class PageCodecs implements CompressionCodecFactory {
    private @Nullable CompressionCodecFactory others;

    @Override
    public BytesInputCompressor getCompressor(CompressionCodecName codec) {
        return codec == CompressionCodecName.SNAPPY ? new SnappyPages() : others().getCompressor(codec);
    }

    @Override
    public BytesInputDecompressor getDecompressor(CompressionCodecName codec) {
        return codec == CompressionCodecName.SNAPPY ? new SnappyPages() : others().getDecompressor(codec);
    }

    @Override
    public void release() {
        if (others != null) {
            others.release();
        }
    }

    private CompressionCodecFactory others() {
        if (others == null) {
            others = new CodecFactory(new PlainParquetConfiguration(), 0);
        }
        return others;
    }

    private static final class SnappyPages implements BytesInputCompressor, BytesInputDecompressor {
        @Override
        public BytesInput compress(BytesInput page) throws IOException {
            byte[] input = bytesOf(page);
            byte[] output = new byte[Snappy.maxCompressedLength(input.length)];
            return BytesInput.from(output, 0, Snappy.compress(input, 0, input.length, output, 0));
        }

        @Override
        public BytesInput decompress(BytesInput page, int size) throws IOException {
            return BytesInput.from(Snappy.uncompress(bytesOf(page)));
        }

        @Override
        public void decompress(ByteBuffer input, int compressedSize, ByteBuffer output, int size) throws IOException {
            byte[] compressed = new byte[compressedSize];
            input.get(compressed);
            output.put(Snappy.uncompress(compressed));
        }

        @Override
        public CompressionCodecName getCodecName() {
            return CompressionCodecName.SNAPPY;
        }

        @Override
        public void release() {}

        @SuppressWarnings("deprecation") // Its replacement manages direct buffers, which are not used here.
        private static byte[] bytesOf(BytesInput page) throws IOException {
            return page.toByteArray();
        }
    }
}
