package dev.silt.capture.engine;

import dev.silt.core.error.UserError;
import dev.silt.spec.model.Connector;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;

/** Puts a connector on the JVM's class path. A loader of its own would not do: Debezium looks for it by name in its own. */
public final class ConnectorJars {
    private ConnectorJars() {}

    public static void load(Connector.ByClass connector) {
        ClassLoader classes = ClassLoader.getSystemClassLoader();
        try {
            Method append = classes.getClass().getDeclaredMethod("appendToClassPathForInstrumentation", String.class);
            append.setAccessible(true);
            for (Path jar : connector.jars()) {
                if (!Files.isRegularFile(jar)) {
                    throw new UserError(
                            "The jar " + jar + " does not exist",
                            "Correct its path, which starts at the pipeline file's folder.");
                }
                append.invoke(classes, jar.toString());
            }
            classes.loadClass(connector.className());
        } catch (ReflectiveOperationException | LinkageError missing) {
            throw new UserError(
                    "The connector " + connector.className() + " cannot be loaded: " + missing,
                    "List its jar and its JDBC driver's under jars, for the same version of Debezium as Silt's.");
        }
    }
}
