package dev.silt.ingest.registry;

/** Why a registry has not given what it was asked for. It quotes nothing of the answer, which might echo a secret. */
final class RegistryFault extends Exception {
    private static final long serialVersionUID = 1;

    private final String problem;
    private final String remedy;
    private final boolean absent;

    RegistryFault(String problem, String remedy) {
        this(problem, remedy, false);
    }

    RegistryFault(String problem, String remedy, boolean absent) {
        super(problem + ". " + remedy, null, false, false);
        this.problem = problem;
        this.remedy = remedy;
        this.absent = absent;
    }

    String problem() {
        return problem;
    }

    String remedy() {
        return remedy;
    }

    /** Whether a registry has answered that it does not have the thing. */
    boolean absent() {
        return absent;
    }
}
