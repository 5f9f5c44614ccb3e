package dev.silt.bench.peer;

import java.util.Map;
import java.util.Properties;

/** Lets system properties change a peer's settings. */
final class Overrides {
    private Overrides() {}

    /** The settings, under the system properties that have this prefix. */
    static Properties over(Map<String, String> settings, String prefix) {
        Properties properties = new Properties();
        properties.putAll(settings);
        System.getProperties().stringPropertyNames().stream()
                .filter(name -> name.startsWith(prefix))
                .forEach(name -> properties.put(name.substring(prefix.length()), System.getProperty(name)));
        return properties;
    }
}
