/**
 * LeaderWorkerSet and DisaggregatedSet: their pods and rules, and the work of LWS's own webhooks
 * where Podmuster does that.
 */
package io.podmuster.kinds.lws;
