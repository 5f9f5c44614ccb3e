package dev.silt.ingest.binary;

import static java.util.Objects.requireNonNull;

import dev.silt.ingest.json.BadMessage;
import dev.silt.ingest.json.JsonInput;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Follows the compiling of one schema. A named type is expanded wherever it is used, so a short schema can stand for an
 * enormous one.
 *
 * @param <W> what writes a value
 */
public final class Expansion<W> {
    private static final int MAX_TYPES = 50_000;
    private static final int MAX_NAME_CHARACTERS = 4_000_000;

    private final Map<String, AtomicReference<W>> unfinished = new HashMap<>();
    private int types;
    private long nameCharacters;
    private int depth;

    /** Compiles one use of any type. */
    public Plan<W> of(Supplier<Plan<W>> compiler) {
        if (++types > MAX_TYPES) {
            throw new BadMessage("it expands to more than " + MAX_TYPES + " types, which is the limit");
        }
        return compiler.get();
    }

    /** Counts names of which a plan keeps a copy. */
    public void countNames(Collection<?> names) {
        for (Object name : names) {
            nameCharacters += name.toString().length() + 1;
        }
        if (nameCharacters > MAX_NAME_CHARACTERS) {
            throw new BadMessage(
                    "its names expand to more than " + MAX_NAME_CHARACTERS + " characters, which is the limit");
        }
    }

    /** Compiles an array, a map or whatever else holds other values. */
    public Plan<W> nested(Supplier<Plan<W>> compiler) {
        if (++depth > JsonInput.MAX_NESTING) {
            throw new BadMessage("it is nested more than " + JsonInput.MAX_NESTING + " deep, which is the limit");
        }
        Plan<W> plan = compiler.get();
        depth--;
        return plan;
    }

    /**
     * Compiles a record. Where one occurs within itself it becomes JSON text, since a column's type cannot recur.
     *
     * @param deferred makes a writer that stands in for one that is not finished yet
     */
    public Plan<W> named(String name, Supplier<Plan<W>> compiler, Function<Supplier<W>, W> deferred) {
        AtomicReference<W> outer = unfinished.get(name);
        if (outer != null) {
            return new Plan<>(ConnectSchemas.jsonText(), deferred.apply(() -> requireNonNull(outer.get())));
        }
        unfinished.put(name, new AtomicReference<>());
        Plan<W> plan = nested(compiler);
        unfinished.remove(name).set(plan.writer());
        return plan;
    }

    /** Parquet cannot store a struct without fields, so one within a row only says that it is there. */
    public boolean isWithinRow() {
        return depth > 1;
    }
}
