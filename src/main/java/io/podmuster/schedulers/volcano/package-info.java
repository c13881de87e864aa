/** Volcano: its PodGroups, tasks, subgroups and queues. It follows Volcano 1.16. */
package io.podmuster.schedulers.volcano;
