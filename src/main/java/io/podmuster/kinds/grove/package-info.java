/** Grove's PodCliqueSet. */
package io.podmuster.kinds.grove;
