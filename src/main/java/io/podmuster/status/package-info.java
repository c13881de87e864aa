/** Lists the gangs that wait or are broken, for the command and for the leader's reports. */
package io.podmuster.status;
