package dev.silt.ingest.files;

import static java.util.Objects.requireNonNull;

import dev.silt.core.error.UserError;
import dev.silt.core.event.FlowEvents;
import dev.silt.core.storage.StoragePath;
import dev.silt.ingest.files.rows.InputFile;
import dev.silt.spec.model.FileSource;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Finds the files that a ledger lacks and that nobody is writing, and reports those that have changed. */
final class Arrivals {
    /** Files to read next, in order. */
    record Found(List<InputFile> files, boolean hasMore) {}

    /** A file that stays as it is for so long counts as written. */
    private static final long QUIET_MILLIS = 250;

    private static final int MAX_FOUND = 100_000;

    private final FileSource source;
    private final FlowEvents events;
    private final boolean snapshots;
    private final Stopper stopper;
    private final Ledger ledger;
    private final Listing listing;
    private final Set<String> warned = new HashSet<>();

    Arrivals(FileSource source, FlowEvents events, boolean snapshots, Stopper stopper, Ledger ledger) {
        this.source = source;
        this.events = events;
        this.snapshots = snapshots;
        this.stopper = stopper;
        this.ledger = ledger;
        this.listing = new Listing(source);
    }

    /** Gives whoever is writing one of these files the time to show it. */
    static void awaitQuiet(Stream<InputFile> files, Stopper stopper) {
        stopper.pause(files.mapToLong(file -> file.millisUntilQuietFor(QUIET_MILLIS))
                .max()
                .orElse(0));
    }

    Found find() throws IOException {
        TreeMap<String, InputFile> fresh = new TreeMap<>();
        List<InputFile> touched = new ArrayList<>();
        listing.walk(new Listing.Visitor() {
            @Override
            public boolean knows(String name) {
                return ledger.stampOf(name) != null;
            }

            @Override
            public boolean visit(InputFile file) {
                return sort(file, fresh, touched);
            }
        });
        awaitQuiet(Stream.concat(fresh.values().stream(), touched.stream()), stopper);
        if (followRenames(List.copyOf(fresh.values()))) {
            // An old name may now be that of a new file.
            return find();
        }
        reportChanges(touched);
        List<InputFile> ready =
                fresh.values().stream().takeWhile(this::isWritten).toList();
        if (snapshots && !ready.isEmpty()) {
            requireInOrder(ready.get(0));
        }
        return new Found(ready, ready.size() == MAX_FOUND);
    }

    private boolean sort(InputFile file, NavigableMap<String, InputFile> fresh, List<InputFile> touched) {
        Stamp known = ledger.stampOf(file.name());
        if (known != null) {
            boolean differs = !known.matches(file);
            if (differs && touched.size() < MAX_FOUND) {
                touched.add(file);
            }
            return differs;
        }
        // An empty file may be about to be written.
        if (file.size() > 0) {
            fresh.put(file.name(), file);
        } else if (snapshots) {
            warnOnce("empty_snapshot", file, Delivery.blankSnapshot(file.name()));
        }
        if (fresh.size() > MAX_FOUND) {
            fresh.pollLastEntry();
        }
        return true;
    }

    private boolean isWritten(InputFile file) {
        boolean written = file.isUnchanged();
        if (!written && file.place().exists()) {
            warnOnce(
                    "file_in_progress",
                    file,
                    "File " + file.name() + " is still being written. If it is new, it and the files after it wait.");
        }
        return written;
    }

    private boolean followRenames(List<InputFile> fresh) throws IOException {
        Map<InputFile, LedgerFile.Entry> renamed = Renames.among(fresh, ledger);
        ledger.rename(renamed.entrySet().stream()
                .map(each -> new LedgerFile.Entry(
                        each.getValue().number(),
                        each.getKey().name(),
                        each.getValue().stamp()))
                .toList());
        renamed.entrySet().stream()
                .findFirst()
                .ifPresent(first -> events.warn(
                        "file_renamed",
                        "File " + first.getKey().name() + " of source " + source.name() + " was read as "
                                + first.getValue().name() + ", and is not read again."
                                + (renamed.size() > 1
                                        ? " Nor are " + (renamed.size() - 1) + " more that were renamed."
                                        : ""),
                        Map.of(
                                "file",
                                first.getKey().name(),
                                "from",
                                first.getValue().name(),
                                "files",
                                renamed.size())));
        return !renamed.isEmpty();
    }

    private void reportChanges(List<InputFile> touched) throws IOException {
        Map<String, Stamp> stamps = new LinkedHashMap<>();
        touched.stream().filter(this::isWritten).forEach(file -> {
            stopper.check();
            Stamp before = requireNonNull(ledger.stampOf(file.name()));
            Stamp now = Stamp.of(file);
            if (!now.hasContentOf(before)) {
                events.warn(
                        "file_changed",
                        "File " + file.name() + " of source " + source.name() + " has changed since it was read, and is"
                                + " not read again. Put new rows in a new file, or rebuild the table with --full-refresh.",
                        Map.of("file", file.name(), "size_before", before.size(), "size", now.size()));
            }
            stamps.put(file.name(), now);
        });
        ledger.record(stamps);
    }

    private void requireInOrder(InputFile first) {
        String last = ledger.lastName();
        if (!StoragePath.isAbsolute(last) && first.name().compareTo(last) < 0) {
            throw new UserError(
                    "The snapshot " + first.name() + " of source " + source.name() + " sorts before " + last
                            + ", which has been read",
                    "If it is the newer one, give it a name that sorts last; numbers need leading zeros for that."
                            + " Otherwise remove it, or rebuild the table with --full-refresh.");
        }
    }

    private void warnOnce(String type, InputFile file, String message) {
        if (warned.add(type + file.name())) {
            events.warn(type, message, Map.of("file", file.name()));
        }
    }
}
