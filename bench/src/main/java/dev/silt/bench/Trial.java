package dev.silt.bench;

import static java.util.Objects.requireNonNull;

import dev.silt.bench.contender.Silt;
import dev.silt.bench.measure.Linux;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** A subcommand that tries Silt without a peer, in a folder of its own, and passes or fails. */
public abstract class Trial implements Callable<Integer> {
    @Option(names = "--seed", description = "The seed of all data and faults.")
    protected long seed = 1;

    @Option(names = "--launcher", description = "The silt command to try. Default: this checkout's.")
    @Nullable
    Path launcher;

    @Mixin
    RunFolder folder = new RunFolder();

    @Option(names = "--help", usageHelp = true, description = "Show this help.")
    boolean help;

    @Spec
    @Nullable
    CommandSpec spec;

    /** Throws for an option that is out of range. */
    protected abstract void validate();

    protected abstract boolean passes(String silt, Path directory) throws Exception;

    @Override
    public final Integer call() throws Exception {
        validate();
        var checkout = new Silt(Path.of(System.getProperty("silt.root")));
        if (launcher == null) {
            checkout.build();
        }
        String silt = launcher == null
                ? checkout.launcher()
                : launcher.toAbsolutePath().toString();
        return folder.run(directory -> {
            System.out.printf("%s. Seed %d.%n%n", Linux.describeMachine(), seed);
            return passes(silt, directory);
        });
    }

    protected final void requireWithin(String option, int value, int least, int most) {
        if (value < least || value > most) {
            throw new CommandLine.ParameterException(
                    requireNonNull(spec).commandLine(),
                    "%s is %d. Give a number from %d to %d.".formatted(option, value, least, most));
        }
    }
}
