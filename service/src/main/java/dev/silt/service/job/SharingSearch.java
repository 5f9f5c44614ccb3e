package dev.silt.service.job;

import com.google.common.collect.Comparators;
import dev.silt.apply.store.Sharing;
import dev.silt.apply.write.OpenMode;
import dev.silt.table.log.CommitConflict;
import dev.silt.table.log.Fenced;
import dev.silt.table.log.Snapshot;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** Decides, look by look at a table's log, whether this process joins the sharing there, waits, or begins one. */
final class SharingSearch {
    /** How long a claim of the whole table gets to turn into a sharing. The holder of the first writer waits least. */
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private static final Duration LONGEST_PATIENCE = Duration.ofMinutes(10);
    private static final int OTHERS_PATIENCE = 3;

    private final SharedRoute route;
    private OpenMode mode;

    /** The table's epoch when this process last began a sharing, and when it last found one broken. */
    private long begun = -1;

    private long broken = -1;
    private boolean isFresh = true;
    private long epoch = -1;
    private Instant since = Instant.now();
    private Duration patience = PATIENCE;
    private boolean led;

    SharingSearch(SharedRoute route, OpenMode mode) {
        this.route = route;
        this.mode = mode;
    }

    void restart() {
        epoch = -1;
        since = Instant.now();
        patience = PATIENCE;
        led = false;
    }

    /** The sharing to serve, if there is one by now. */
    Optional<Sharing> consider(Optional<Snapshot> table, boolean leads) {
        Optional<Sharing> sound = table.flatMap(Sharing::inForce)
                .filter(sharing -> sharing.epoch() != broken && route.agreesWith(sharing));
        if (leads && !led) {
            // The claims so far were those of a holder that is gone.
            patience = PATIENCE;
        }
        led = leads;
        if (table.isPresent() && table.get().epoch() != epoch) {
            if (epoch >= 0 && sound.isEmpty()) {
                // On a large table a sharing takes long to begin, and each claim would end the one before.
                patience = Comparators.min(patience.multipliedBy(2), LONGEST_PATIENCE);
            }
            epoch = table.get().epoch();
            since = Instant.now();
        }
        boolean isDue =
                since.plus(patience.multipliedBy(leads ? 1 : OTHERS_PATIENCE)).isBefore(Instant.now());
        if ((leads && mode != OpenMode.CONTINUE) || (sound.isEmpty() && (isDue || (leads && isFresh)))) {
            sound = begin();
            since = Instant.now();
        }
        if (sound.isPresent()) {
            isFresh = false;
            mode = OpenMode.CONTINUE;
        }
        return sound;
    }

    boolean hasBegun(Sharing sharing) {
        return sharing.epoch() == begun;
    }

    /** Its route is broken, so it is never joined again. */
    void giveUp(Sharing sharing) {
        broken = sharing.epoch();
        isFresh = true;
    }

    private Optional<Sharing> begin() {
        isFresh = false;
        try {
            Optional<Sharing> sharing = route.ask(() -> route.begin(mode));
            // A claim that an outage has left unused is nobody's work to wait for.
            sharing.ifPresentOrElse(own -> begun = own.epoch(), () -> patience = PATIENCE);
            return sharing;
        } catch (Fenced | CommitConflict lostRace) {
            return Optional.empty();
        }
    }
}
