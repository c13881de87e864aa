/** The rules about gangs that are ambiguous or can never form, and the facts that they share. */
package io.podmuster.rules.gang;
