package dev.silt.table.parquet;

import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.column.values.dictionary.DictionaryValuesWriter.PlainBinaryDictionaryValuesWriter;
import org.apache.parquet.column.values.factory.ValuesWriterFactory;
import org.apache.parquet.column.values.fallback.FallbackValuesWriter;
import org.apache.parquet.column.values.plain.BooleanPlainValuesWriter;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;

/** Picks each column's encoding: a dictionary for strings that repeat, and plain values for everything else. */
final class ValueEncodings implements ValuesWriterFactory {
    @Override
    public void initialize(ParquetProperties properties) {}

    @Override
    public ValuesWriter newValuesWriter(ColumnDescriptor column) {
        PrimitiveType type = column.getPrimitiveType();
        if (type.getPrimitiveTypeName() == PrimitiveType.PrimitiveTypeName.BOOLEAN) {
            return new BooleanPlainValuesWriter();
        }
        PlainValues plain = new PlainValues(type.getPrimitiveTypeName() == PrimitiveType.PrimitiveTypeName.BINARY);
        boolean isString = LogicalTypeAnnotation.stringType().equals(type.getLogicalTypeAnnotation());
        return isString ? FallbackValuesWriter.of(new TrialDictionary(), plain) : plain;
    }

    /** Gives up as soon as the first values show that nearly all differ, instead of when it is full. */
    private static final class TrialDictionary extends PlainBinaryDictionaryValuesWriter {
        private static final int MAX_BYTES = 128 << 10;
        private static final int TRIAL_ENTRIES = 200;

        private long values;

        @SuppressWarnings("deprecation") // Version 1 pages name their dictionary encoding so.
        TrialDictionary() {
            super(MAX_BYTES, Encoding.PLAIN_DICTIONARY, Encoding.PLAIN_DICTIONARY, new HeapByteBufferAllocator());
        }

        @Override
        public void writeBytes(Binary value) {
            values++;
            super.writeBytes(value);
        }

        @Override
        public boolean shouldFallBack() {
            int entries = getDictionarySize();
            return (entries > TRIAL_ENTRIES && entries * 10L > values * 9) || super.shouldFallBack();
        }
    }
}
