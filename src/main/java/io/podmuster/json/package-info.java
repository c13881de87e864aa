/**
 * JSON trees: fields that know their path, patches, compact storage for caches, and the budget that
 * bounds the work of one review.
 */
package io.podmuster.json;
