/**
 * The API client and what controllers build on it: informers within a memory budget, work queues
 * that are fair to namespaces, Events and leader election.
 */
package io.podmuster.cluster;
