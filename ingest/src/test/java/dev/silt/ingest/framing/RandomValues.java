package dev.silt.ingest.framing;

import java.util.Arrays;
import java.util.Random;

/** Values that favour the edges of their types. */
public record RandomValues(Random random) {
    private static final int[] CHARACTERS = {'a', 'Z', '"', '\\', '\n', 0, 0x1F, 0x7F, 'é', '中', 0x1F600, ','};
    private static final double[] ODD = {0, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY};

    public long whole() {
        return random.nextInt(8) == 0 ? Long.MIN_VALUE - random.nextInt(2) : random.nextLong() >> random.nextInt(64);
    }

    public double wideFraction() {
        return random.nextInt(8) == 0 ? ODD[random.nextInt(ODD.length)] : Double.longBitsToDouble(random.nextLong());
    }

    public float narrowFraction() {
        return random.nextInt(8) == 0
                ? (float) ODD[random.nextInt(ODD.length)]
                : Float.intBitsToFloat(random.nextInt());
    }

    public String text() {
        int[] characters = random.ints(random.nextInt(30), 0, CHARACTERS.length)
                .map(place -> random.nextInt(6) == 0 ? CHARACTERS[place] : 'a' + place)
                .toArray();
        return new String(characters, 0, characters.length);
    }

    public byte[] bytes(int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return bytes;
    }

    /** A framed message with its end cut off or one byte after the id changed. */
    public byte[] damaged(byte[] message) {
        int place = random.nextInt(5, message.length + 1);
        byte[] copy = Arrays.copyOf(message, random.nextBoolean() ? place : message.length);
        if (place < copy.length) {
            copy[place] = (byte) random.nextInt();
        }
        return copy;
    }
}
