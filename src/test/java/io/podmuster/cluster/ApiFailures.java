package io.podmuster.cluster;

import io.podmuster.json.Field;

/** Failures as {@link Cluster} throws them, for tests in other packages. */
public final class ApiFailures {
  private ApiFailures() {}

  public static ApiException of(int code) {
    return new ApiException(code, Field.ABSENT);
  }
}
