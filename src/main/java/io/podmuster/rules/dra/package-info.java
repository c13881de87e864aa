/** The rules about DRA claims. */
package io.podmuster.rules.dra;
