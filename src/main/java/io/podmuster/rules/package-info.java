/** What a rule is, what it may consult, and how it reports. */
package io.podmuster.rules;
