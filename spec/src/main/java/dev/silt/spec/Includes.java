package dev.silt.spec;

import dev.silt.spec.keys.PipelineKeys;
import dev.silt.spec.model.Location;
import dev.silt.spec.option.Spelling;
import dev.silt.spec.yaml.Node;
import dev.silt.spec.yaml.Problems;
import dev.silt.spec.yaml.YamlFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Adds the sources, replications and tables of included files to the main file's. */
final class Includes {
    private static final int MAX_FILES = 1_000;
    private static final Pattern WILDCARD = Pattern.compile("[*?\\[{]");

    private final Path mainFile;
    private final Problems problems;

    Includes(Path mainFile, Problems problems) {
        this.mainFile = mainFile;
        this.problems = problems;
    }

    /** Empty when a file is missing or unusable: what it defines would then be reported as missing too. */
    Optional<Node.Mapping> addTo(Node.Mapping main, List<String> globs, Location location) {
        int problemsBefore = problems.count();
        Map<Path, Path> files = new LinkedHashMap<>();
        globs.forEach(glob -> find(glob, location)
                .forEach(file -> files.putIfAbsent(file.toAbsolutePath().normalize(), file)));
        files.remove(mainFile.toAbsolutePath().normalize());
        boolean allFound = problems.count() == problemsBefore;
        List<Node.Mapping> parts = files.values().stream()
                .flatMap(file -> YamlFile.read(file, problems).stream())
                .toList();
        Map<String, Node> merged = new LinkedHashMap<>(main.entries());
        parts.forEach(part -> part.entries().forEach((key, value) -> add(merged, key, value)));
        return allFound && parts.size() == files.size()
                ? Optional.of(new Node.Mapping(main.location(), merged))
                : Optional.empty();
    }

    private void add(Map<String, Node> merged, String key, Node value) {
        Node present = merged.get(key);
        if (!PipelineKeys.INCLUDABLE.contains(key)) {
            problems.add(
                    value.location(),
                    "An included file cannot hold '" + key + "'. " + Spelling.suggest(key, PipelineKeys.INCLUDABLE));
        } else if (present == null || present instanceof Node.Empty) {
            merged.put(key, value);
        } else if (present instanceof Node.Mapping earlier && value instanceof Node.Mapping later) {
            Map<String, Node> union = new LinkedHashMap<>(earlier.entries());
            later.entries().forEach((name, definition) -> {
                Node first = union.putIfAbsent(name, definition);
                if (first != null) {
                    problems.add(
                            definition.location(),
                            key + "." + name + " is already defined at " + first.location() + ". Keep one.");
                }
            });
            merged.put(key, new Node.Mapping(earlier.location(), union));
        } else if (value instanceof Node.Scalar || value instanceof Node.Sequence) {
            problems.add(value.location(), key + " must be a mapping of names to definitions.");
        }
    }

    private List<Path> find(String glob, Location location) {
        String refusal;
        try {
            List<Path> files = matches(Path.of(glob));
            if (files.isEmpty()) {
                refusal = "matches no file. Paths start at the folder of " + mainFile + ".";
            } else if (files.size() > MAX_FILES) {
                refusal = "matches more than " + MAX_FILES + " files. Narrow it.";
            } else if (!files.stream().allMatch(file -> file.toString().matches("(?is).*\\.ya?ml"))) {
                refusal = "matches a file that is not .yaml or .yml. Only YAML can be included.";
            } else {
                return files;
            }
        } catch (IllegalArgumentException malformed) {
            refusal = "is not a valid glob. Close each '[' and '{'.";
        } catch (IOException | UncheckedIOException unreadable) {
            refusal = "cannot be listed: " + unreadable.getMessage() + ". Check the folder's permissions.";
        }
        problems.add(location, "include '" + glob + "' " + refusal);
        return List.of();
    }

    /** Walks from the last folder that has no wildcard, and only as deep as the glob reaches. */
    private List<Path> matches(Path glob) throws IOException {
        Path fixed = glob;
        while (WILDCARD.matcher(fixed.toString()).find()) {
            fixed = Objects.requireNonNullElse(fixed.getParent(), Path.of(""));
        }
        Path start = mainFile.resolveSibling(fixed);
        if (fixed.equals(glob) || !Files.isDirectory(start)) {
            return fixed.equals(glob) && Files.exists(start) ? List.of(start) : List.of();
        }
        Path rest = fixed.relativize(glob);
        PathMatcher matcher =
                start.getFileSystem().getPathMatcher("glob:" + rest.toString().replace("**/", "{**/,}"));
        int depth = rest.toString().contains("**") ? YamlFile.MAX_DEPTH : rest.getNameCount();
        try (Stream<Path> files = Files.find(
                start,
                depth,
                (file, attributes) -> attributes.isRegularFile() && matcher.matches(start.relativize(file)),
                FileVisitOption.FOLLOW_LINKS)) {
            return files.limit(MAX_FILES + 1).sorted().toList();
        }
    }
}
