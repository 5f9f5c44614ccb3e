package dev.silt.bench.report;

/**
 * What Silt must reach.
 *
 * @param ratio the peer's time over Silt's, or zero where none is asked
 */
public record Target(double ratio, long memoryBytes) {
    public static final Target NO_RATIO = ofRatio(0);

    public static Target ofRatio(double ratio) {
        return new Target(ratio, 2_000_000_000L);
    }
}
