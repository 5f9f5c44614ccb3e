package dev.silt.spec.model;

/**
 * Where a running pipeline serves its metrics and health.
 *
 * @param portIsDefault true when the file names no port, so that another may stand in for a taken one
 */
public record HttpSettings(String host, int port, boolean portIsDefault) {}
