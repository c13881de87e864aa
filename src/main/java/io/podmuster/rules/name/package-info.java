/** The rules about names, and those that operators derive from them. */
package io.podmuster.rules.name;
