package dev.silt.service.cli;

import dev.silt.service.query.QuerySession;
import dev.silt.service.query.ResultFormat;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "sql", description = "Runs Spark SQL over the pipeline's tables.")
final class SqlCommand extends PipelineCommand {
    @Parameters(index = "1", paramLabel = "QUERY", description = "One statement.")
    String query = "";

    @Option(names = "--format", paramLabel = "table|csv|jsonl", description = "How rows are printed (default: table).")
    ResultFormat format = ResultFormat.TABLE;

    @Option(names = "--write", description = "Allows statements that change tables.")
    boolean write;

    SqlCommand(Surroundings surroundings) {
        super(surroundings);
    }

    @Override
    public Integer call() {
        try (QuerySession session = new QuerySession(load())) {
            session.print(query, write, format, console);
        }
        if (console.out().checkError()) {
            console.err().println("The output was closed or is full, so the result is incomplete.");
            return Exit.FAILED;
        }
        return Exit.DONE;
    }
}
