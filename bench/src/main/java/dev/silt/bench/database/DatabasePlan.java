package dev.silt.bench.database;

import java.time.Duration;

/** The sizes of the workloads that run on a database. */
public record DatabasePlan(
        long seed, int rows, int updates, boolean peerOverlap, int tables, Duration tablesWindow, int kills) {}
