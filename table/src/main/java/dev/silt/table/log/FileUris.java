package dev.silt.table.log;

import dev.silt.core.error.UserError;
import dev.silt.table.storage.TableFolder;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;

/** The log names files by URI; the rest of Silt names them by plain path. */
final class FileUris {
    private static final String UNRESERVED_MARKS = "/-_.~=";
    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    private FileUris() {}

    static String encode(String path) {
        StringBuilder uri = new StringBuilder(path.length());
        for (byte unit : path.getBytes(StandardCharsets.UTF_8)) {
            if (unit > 0 && (Character.isLetterOrDigit(unit) || UNRESERVED_MARKS.indexOf(unit) >= 0)) {
                uri.append((char) unit);
            } else {
                uri.append('%').append(HEX.toHexDigits(unit));
            }
        }
        return uri.toString();
    }

    /** The path, relative to the table if the file is under it and absolute if not. */
    static String decode(TableFolder folder, String uri) {
        if (uri.indexOf('%') < 0 && uri.indexOf(':') < 0 && !uri.startsWith("/")) {
            return uri;
        }
        URI parsed = URI.create(uri);
        if (parsed.getScheme() != null && !parsed.getScheme().equals("file")) {
            throw new UserError(
                    "The table at %s has files in %s storage, which Silt cannot read"
                            .formatted(folder.resolve(""), parsed.getScheme()),
                    "Copy them into the table with OPTIMIZE, or write to another table.");
        }
        String root = folder.resolve("") + "/";
        return parsed.getPath().startsWith(root) ? parsed.getPath().substring(root.length()) : parsed.getPath();
    }
}
