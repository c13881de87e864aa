/** Explains why a workload's pods are not running. */
package io.podmuster.why;
