package dev.silt.service.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.text.StringTokenizer;

/** The blocks of code in the README, the docs and the examples. */
final class Manual {
    static final Path ROOT = Path.of(System.getProperty("silt.root"));
    private static final Pattern BLOCK = Pattern.compile("(?ms)^ *```(\\w*)\n(.*?)^ *```$");

    record Block(Path page, long line, String text) {
        boolean isOn(String name) {
            return page.endsWith(name);
        }

        /** The arguments of each {@code silt} command. */
        List<List<String>> commands() {
            return text.lines()
                    .filter(command -> command.matches("(bin/)?silt .*"))
                    .map(command -> new StringTokenizer(command.replaceFirst(" +# .*", ""), ' ', '"').getTokenList())
                    .map(words -> words.subList(1, words.size()))
                    .toList();
        }

        @Override
        public String toString() {
            return ROOT.relativize(page) + ":" + line;
        }
    }

    private Manual() {}

    static List<Block> blocks(String language) throws IOException {
        List<Block> blocks = new ArrayList<>(blocks(language, ROOT.resolve("README.md")));
        for (Path page : find("docs", ".md")) {
            blocks.addAll(blocks(language, page));
        }
        assertThat(blocks).isNotEmpty();
        return blocks;
    }

    static List<Block> blocks(String language, Path page) throws IOException {
        String text = Files.readString(page);
        return BLOCK.matcher(text)
                .results()
                .filter(block -> block.group(1).equals(language))
                .map(block ->
                        new Block(page, text.substring(0, block.start()).lines().count() + 1, block.group(2)))
                .toList();
    }

    static List<Path> find(String folder, String ending) throws IOException {
        try (Stream<Path> files = Files.walk(ROOT.resolve(folder))) {
            return files.filter(file -> file.toString().endsWith(ending))
                    .sorted()
                    .toList();
        }
    }
}
