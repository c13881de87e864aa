/** The coscheduling plugin of scheduler-plugins. */
package io.podmuster.schedulers.coscheduling;
