package io.podmuster.fit;

import io.podmuster.model.claims.PodClaim;

/** A selector of a claim reads an attribute or capacity that so many devices of its class lack. */
public record SelectorFailure(PodClaim claim, String missing, int devices) {}
