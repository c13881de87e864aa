/** Wording that all output shares: counts with their nouns, and foreign text made safe to print. */
package io.podmuster.text;
