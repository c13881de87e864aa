package io.podmuster.admission;

import io.podmuster.json.FieldPath;

/**
 * The limit that a review passes, so that only its {@link Outline} was read.
 *
 * @param limit a clause such as "it nests more than 256 levels deep"
 * @param at the field of the object that is the likeliest cause
 * @param isOutlined false if not even the outline could be read to its end
 */
public record Excess(String limit, FieldPath at, boolean isOutlined) {}
