/** What {@code podmuster plan} shows: the groups that workloads will get, and whether they fit. */
package io.podmuster.plan;
