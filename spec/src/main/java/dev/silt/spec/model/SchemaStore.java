package dev.silt.spec.model;

import org.jspecify.annotations.Nullable;

/** Where the schemas are kept that messages name by an id. */
public sealed interface SchemaStore {

    /** A Confluent-compatible schema registry. */
    record Registry(
            String url, @Nullable String user, @Nullable String password) implements SchemaStore {
        /** Leaves out the secrets. */
        @Override
        public String toString() {
            return url;
        }
    }

    /** The topic in which Silt's own capture keeps them. */
    record Topic(String name) implements SchemaStore {}
}
