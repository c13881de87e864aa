package io.podmuster.model;

import io.podmuster.json.Field;
import java.util.Set;

/**
 * A demand that pods stay within one value of a node label.
 *
 * @param key the field whose value is the label's key
 * @param roles one replica of these sets stays together
 * @param exclusive whether each replica must have its domain to itself
 */
public record Domain(Field key, Set<String> roles, boolean exclusive) {}
