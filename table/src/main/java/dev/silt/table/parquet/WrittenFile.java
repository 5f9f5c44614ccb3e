package dev.silt.table.parquet;

/**
 * A finished Parquet file.
 *
 * @param stats the file's statistics, as the JSON of a Delta add action
 */
public record WrittenFile(long size, long records, String stats) {}
