/** The KAI scheduler. It makes its own PodGroups, and Podmuster checks what workloads ask of it. */
package io.podmuster.schedulers.kai;
