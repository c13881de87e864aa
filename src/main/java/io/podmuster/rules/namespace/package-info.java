/** The rules about what a namespace refuses or lacks. No node that appears can make them wrong. */
package io.podmuster.rules.namespace;
