/** The rules about queues. */
package io.podmuster.rules.queue;
