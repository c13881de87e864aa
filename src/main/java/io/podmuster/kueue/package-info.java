/**
 * What Kueue admits as one unit, how it holds that back, and whether its quota could ever fit it.
 */
package io.podmuster.kueue;
