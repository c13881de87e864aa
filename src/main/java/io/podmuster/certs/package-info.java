/**
 * Certificates: the one that the server presents, read from files or signed by a CA that the
 * replicas share, and the checks of those that callers present.
 */
package io.podmuster.certs;
