/** Volcano's own Job, which is judged and left to Volcano. */
package io.podmuster.kinds.volcanojob;
