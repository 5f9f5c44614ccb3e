package dev.silt.service.query;

/** How a query's rows are printed. */
public enum ResultFormat {
    TABLE,
    CSV,
    JSONL
}
