package dev.silt.apply.flow;

import static java.util.Objects.requireNonNull;

import dev.silt.apply.control.Exclusions;
import dev.silt.apply.layout.Evolution;
import dev.silt.core.change.Change;
import dev.silt.core.change.Operation;
import dev.silt.core.change.UndecodableRow;
import dev.silt.core.error.UserError;
import dev.silt.core.expression.EvaluationError;
import dev.silt.spec.model.ApplyChanges;
import dev.silt.spec.model.Table;
import org.jspecify.annotations.Nullable;

/** Finds the writers whose keys a flow's change touches, with the expressions that they will use. It serves one thread. */
public final class Addressing {
    private final int writers;
    private final Bindings<EventMaker> makers;

    /**
     * The writers of a change's key and of the key that it leaves, which is mostly the same.
     *
     * @param moves whether they need its old row
     */
    public record Writers(int owner, int former, boolean moves) {}

    public Addressing(Table table, ApplyChanges flow, Evolution evolution) {
        writers = table.writers();
        Screening unused = new Screening(flow, Exclusions.NONE);
        makers = new Bindings<>(
                table, flow, evolution, (plan, layout) -> new EventMaker(flow, plan, layout, evolution, unused));
    }

    /** Null for a change that concerns all: a truncate, or one that they must refuse. */
    public @Nullable Writers of(Change change) {
        if (change.operation() == Operation.TRUNCATE) {
            return null;
        }
        try {
            EventMaker maker = makers.of(change.shape());
            byte[] key = maker.addressOf(change);
            if (key == null) {
                return null;
            }
            int owner = maker.writerOf(key, writers);
            if (!maker.mayMove(change)) {
                return new Writers(owner, owner, false);
            }
            Change old = requireNonNull(change.oldRow()).get();
            EventMaker ofOld = makers.of(old.shape());
            byte[] oldKey = ofOld.keyOf(old);
            return new Writers(owner, oldKey == null ? owner : ofOld.writerOf(oldKey, writers), true);
        } catch (Unusable | EvaluationError | UndecodableRow | UserError refused) {
            return null;
        }
    }
}
