package dev.silt.core.schema;

import dev.silt.core.error.UserError;
import java.util.Map;
import java.util.TreeMap;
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

    /** Whether a field has this very spelling. */
    public static boolean spells(StructType struct, String name) {
        return struct.getFieldIndex(name).isDefined();
    }

    /** The struct's fields. Two that differ only in case would share one stored column, so they are refused. */
    public static StructField[] distinctFields(StructType struct) {
        Map<String, String> seen = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (String name : struct.fieldNames()) {
            String other = seen.put(name, name);
            if (other != null) {
                throw new UserError(
                        "The fields `" + other + "` and `" + name + "` have the same name to Delta, which ignores case",
                        "Give `" + other
                                + "` another name with renamed_columns or, inside a struct, with named_struct in `select`.");
            }
        }
        return struct.fields();
    }
}
