package io.podmuster.kubeconfig;

/** The kubeconfig cannot be honoured. The message names the field, and never quotes a secret. */
public final class KubeconfigException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  KubeconfigException(String message) {
    super(message);
  }
}
