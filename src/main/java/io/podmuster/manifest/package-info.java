/**
 * Reads Kubernetes objects from YAML and JSON files as kubectl does, and keeps the line and column
 * of each value.
 */
package io.podmuster.manifest;
