/** The entry point and the commands. Only {@code serve} starts Quarkus. */
package io.podmuster.cli;
