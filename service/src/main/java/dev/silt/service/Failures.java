package dev.silt.service;

import java.util.concurrent.CompletionException;

/** Sees through the wrapper that futures put around a failure. */
public final class Failures {
    private Failures() {}

    public static Throwable causeOf(Throwable failure) {
        Throwable cause = failure.getCause();
        return failure instanceof CompletionException && cause != null ? cause : failure;
    }
}
