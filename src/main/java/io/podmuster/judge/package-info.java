/**
 * Runs the rules on one object under the settings' policy, for the webhook and the commands alike.
 */
package io.podmuster.judge;
