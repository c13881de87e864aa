/**
 * The kinds that an administrator describes in the setting {@code kinds}, with paths and label
 * keys.
 */
package io.podmuster.kinds.declared;
