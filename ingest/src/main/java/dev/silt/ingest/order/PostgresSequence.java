package dev.silt.ingest.order;

/** Parses {@code source.sequence}, a JSON array inside a string: the previous commit's LSN and this change's. */
final class PostgresSequence {
    private final SourceBlock source;
    private final FieldText text;
    private int index;

    /** Either may be {@link SourceBlock#ABSENT}. */
    record Lsns(long previousCommit, long change) {}

    private PostgresSequence(SourceBlock source, FieldText text) {
        this.source = source;
        this.text = text;
    }

    static Lsns of(SourceBlock source) {
        FieldText text = source.characters(SourceBlock.Field.SEQUENCE);
        return text == null
                ? new Lsns(SourceBlock.ABSENT, SourceBlock.ABSENT)
                : new PostgresSequence(source, text).parse();
    }

    private Lsns parse() {
        expect('[');
        long previousCommit = element();
        expect(',');
        long change = element();
        expect(']');
        return new Lsns(previousCommit, change);
    }

    private long element() {
        skipPadding();
        if (text.at(index) == 'n') {
            require(text.at(index + 1) == 'u' && text.at(index + 2) == 'l' && text.at(index + 3) == 'l');
            index += "null".length();
            return SourceBlock.ABSENT;
        }
        int start = index;
        long number = 0;
        for (char digit = text.at(index); digit >= '0' && digit <= '9'; digit = text.at(++index)) {
            require(number < Long.MAX_VALUE / 10);
            number = number * 10 + (digit - '0');
        }
        require(index > start);
        return number;
    }

    private void expect(char character) {
        skipPadding();
        require(text.at(index++) == character);
    }

    private void skipPadding() {
        while (text.at(index) == '"' || text.at(index) == ' ') {
            index++;
        }
    }

    private void require(boolean wellFormed) {
        if (!wellFormed) {
            throw source.malformed(SourceBlock.Field.SEQUENCE);
        }
    }
}
