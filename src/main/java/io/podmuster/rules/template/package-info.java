/** The rules about what Kubernetes refuses in a pod template. */
package io.podmuster.rules.template;
