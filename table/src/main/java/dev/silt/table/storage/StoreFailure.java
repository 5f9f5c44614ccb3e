package dev.silt.table.storage;

import dev.silt.core.error.UserError;
import dev.silt.core.storage.StoragePath;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.lang3.exception.ExceptionUtils;

/** An object store could not be reached, or refused a request. It says nothing about the file that was asked for. */
public final class StoreFailure extends IOException {
    private static final long serialVersionUID = 1;

    StoreFailure(StoragePath place, IOException cause) {
        // A place may hold partition values, so it comes after the colon at which notifications cut a message off.
        super("The object store failed: " + place + ": " + reasonOf(cause, place), cause);
    }

    /** Hadoop repeats the place at each of its layers, and then names the class of the SDK's exception. */
    private static String reasonOf(IOException cause, StoragePath place) {
        return String.valueOf(cause.getMessage())
                .replaceFirst("^.*" + Pattern.quote(place + ": "), "")
                .replaceFirst("^software\\.amazon\\.[\\w.]+: ", "");
    }

    /** The one among the causes of a failure, if there is one. */
    public static Optional<StoreFailure> behind(Throwable failure) {
        return Optional.ofNullable(ExceptionUtils.throwableOfType(failure, StoreFailure.class));
    }

    /** Lets one through a handler that would take it for a fault of the file, or for a table that holds nothing. */
    public static void rethrow(Throwable failure) {
        behind(failure).ifPresent(outage -> {
            throw new UncheckedIOException(outage);
        });
    }

    /** How people are told of it. It may pass, so it must not be thrown where a table would otherwise be tried again. */
    public UserError explained() {
        return new UserError(
                String.valueOf(getMessage()),
                "Check that the store is up and the bucket exists, and the endpoint, region and credentials under 'hadoop'.",
                this);
    }
}
