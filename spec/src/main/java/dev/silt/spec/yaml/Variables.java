package dev.silt.spec.yaml;

import dev.silt.core.error.UserError;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Fills in the {@code ${...}} of one value. What is filled in is never read again, as YAML or for more variables. */
public record Variables(Map<String, String> environment, Path folder, Secrets secrets, AtomicLong charactersFilledIn) {
    private static final int MAX_CHARACTERS = 16_000_000;
    private static final Pattern REFERENCE = Pattern.compile("\\$\\$\\{|\\$\\{([^}]*+)(}?)");
    private static final Pattern VARIABLE = Pattern.compile("([A-Za-z_][\\w.]*+)(?::-(.*))?", Pattern.DOTALL);
    private static final String FILE = "file:";
    private static final Pattern SECRET = Pattern.compile(
            "(?i)^\\$\\{(file:|[\\w.]*(secret|passw|token|salt|credential|(api|access|private|encryption)[_.]?key))");

    public Variables(Map<String, String> environment, Path folder, Secrets secrets) {
        this(environment, folder, secrets, new AtomicLong());
    }

    /** These win over the environment. */
    public Variables with(Map<String, String> declared) {
        Map<String, String> both = new HashMap<>(environment);
        both.putAll(declared);
        return new Variables(both, folder, secrets, charactersFilledIn);
    }

    /** Throws a {@link UserError} for a reference that has no value. */
    public String expand(String written) {
        return expand(written, charactersFilledIn);
    }

    private String expand(String written, AtomicLong filledIn) {
        return REFERENCE.matcher(written).replaceAll(reference -> {
            // Past the limit, no more files are read.
            String value = filledIn.get() > MAX_CHARACTERS ? "" : valueOf(reference);
            if (filledIn.addAndGet(value.length()) > MAX_CHARACTERS) {
                throw new UserError(
                        "The pipeline's variables stand for more than " + MAX_CHARACTERS + " characters in all",
                        "Use the long ones less often.");
            }
            // Outside SQL a file as often holds a user's name, which remedies must spell out.
            if (isSecret(reference) && !reference.group(1).startsWith(FILE)) {
                secrets.addUnlessOrdinary(value, shown(reference));
            }
            return Matcher.quoteReplacement(value);
        });
    }

    /** Notes the secrets in SQL that has been expanded, since Spark's messages quote it. */
    public void noteSecretsIn(String sql) {
        REFERENCE
                .matcher(sql)
                .results()
                .filter(Variables::isSecret)
                .forEach(reference -> secrets.add(valueOf(reference), shown(reference)));
        if (REFERENCE.matcher(sql).find()) {
            secrets.addFilled(
                    expand(sql, new AtomicLong()),
                    REFERENCE.matcher(sql).replaceAll(reference -> Matcher.quoteReplacement(shown(reference))));
        }
    }

    private static boolean isSecret(MatchResult reference) {
        return SECRET.matcher(reference.group()).find();
    }

    /** A default may be a secret too. */
    private static String shown(MatchResult reference) {
        return reference.group(1) == null ? "${" : reference.group().replaceFirst("(?s):-.*", "}");
    }

    private String valueOf(MatchResult reference) {
        String body = reference.group(1);
        if (body == null) {
            return "${";
        }
        if (reference.group(2).isEmpty() || body.contains("${")) {
            throw malformed();
        }
        if (body.startsWith(FILE)) {
            byte[] content = SmallFile.read(folder.resolve(body.substring(FILE.length())), YamlFile.MAX_BYTES);
            return new String(content, StandardCharsets.UTF_8).replaceFirst("\\r?\\n\\z", "");
        }
        Matcher variable = VARIABLE.matcher(body);
        if (!variable.matches()) {
            throw malformed();
        }
        String name = variable.group(1);
        String value = environment.get(name);
        if (variable.group(2) != null && (value == null || value.isEmpty())) {
            return variable.group(2);
        }
        if (value == null) {
            throw new UserError(
                    "The variable " + name + " is not set",
                    "Set it in the environment or under 'variables', whose values cannot use each other, or write ${"
                            + name + ":-default}. For the characters themselves write '$${'.");
        }
        return value;
    }

    private static UserError malformed() {
        return new UserError(
                "A '${' starts none of ${NAME}, ${NAME:-default} and ${file:path}",
                "They do not nest. Write '$${' for the characters themselves.");
    }

    /** Leaves out the environment, which holds secrets. */
    @Override
    public String toString() {
        return "variables";
    }
}
