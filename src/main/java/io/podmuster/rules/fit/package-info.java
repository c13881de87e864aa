/** Rules about pods that the cluster's nodes can never hold. */
package io.podmuster.rules.fit;
