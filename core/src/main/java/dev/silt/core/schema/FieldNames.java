package dev.silt.core.schema;

import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Finds fields by name, ignoring case as Delta does. */
public final class FieldNames {
    private FieldNames() {}

    /** The field's ordinal, or -1. A field of exactly that name wins over one that differs in case. */
    public static int indexOf(StructType struct, String name) {
        StructField[] fields = struct.fields();
        int found = -1;
        for (int i = 0; i < fields.length; i++) {
            if (fields[i].name().equals(name)) {
                return i;
            }
            if (found < 0 && fields[i].name().equalsIgnoreCase(name)) {
                found = i;
            }
        }
        return found;
    }
}
