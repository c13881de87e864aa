/**
 * A folder of files as people keep it: which of them are manifests, and what each may conclude from
 * the others.
 */
package io.podmuster.repository;
