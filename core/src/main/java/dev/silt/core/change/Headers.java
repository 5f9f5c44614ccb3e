package dev.silt.core.change;

import org.jspecify.annotations.Nullable;

/** The headers of a message. */
@FunctionalInterface
public interface Headers {
    Headers NONE = name -> null;

    byte @Nullable [] get(String name);
}
