package io.podmuster.settings;

import java.util.Arrays;
import java.util.Optional;

/** The gang APIs whose PodGroups Podmuster can make. */
public enum Provider {
  KUBERNETES,
  VOLCANO,
  COSCHEDULING;

  public static Optional<Provider> named(String name) {
    return Arrays.stream(values()).filter(provider -> provider.toString().equals(name)).findFirst();
  }

  @Override
  public String toString() {
    return switch (this) {
      case KUBERNETES -> "kubernetes";
      case VOLCANO -> "volcano";
      case COSCHEDULING -> "coscheduling";
    };
  }
}
