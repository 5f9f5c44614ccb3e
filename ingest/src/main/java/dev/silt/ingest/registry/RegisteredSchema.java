package dev.silt.ingest.registry;

import java.util.Map;

/**
 * A schema as the registry holds it.
 *
 * @param type AVRO, PROTOBUF or JSON
 * @param references the texts of all that it refers to, by name, each after those that it refers to itself
 */
public record RegisteredSchema(String type, String text, Map<String, String> references) {}
