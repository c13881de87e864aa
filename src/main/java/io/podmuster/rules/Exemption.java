package io.podmuster.rules;

/** A finding that is not enforced, because the workload exempts itself and the settings let it. */
public record Exemption(Finding finding, String reason) {}
