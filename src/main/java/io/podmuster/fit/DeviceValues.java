package io.podmuster.fit;

import io.podmuster.json.Field;
import io.podmuster.kube.Quantity;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The values of attributes and capacities, with the quantities and versions that Kubernetes adds to
 * CEL.
 */
final class DeviceValues {
  private static final Pattern SEMVER =
      Pattern.compile(
          "(0|[1-9]\\d{0,17})\\.(0|[1-9]\\d{0,17})\\.(0|[1-9]\\d{0,17})(?:-([0-9A-Za-z.-]+))?(?:\\+[0-9A-Za-z.-]+)?");

  /** A value of a type that Podmuster does not know. Reading it ends the evaluation. */
  enum Unreadable {
    VALUE
  }

  record Amount(BigDecimal value) {
    Amount {
      value = value.stripTrailingZeros();
    }
  }

  record Version(long major, long minor, long patch, String prerelease) {}

  private DeviceValues() {}

  static Object ofAttribute(Field attribute) {
    if (attribute.get("string").isPresent()) {
      return attribute.get("string").text();
    }
    if (attribute.get("int").isPresent()) {
      return attribute.get("int").numberOr(0);
    }
    if (attribute.get("bool").isPresent()) {
      return attribute.get("bool").isTrue();
    }
    return version(attribute.get("version").text())
        .<Object>map(version -> version)
        .orElse(Unreadable.VALUE);
  }

  static Object ofCapacity(Field capacity) {
    return Quantity.of(capacity.get("value")).<Object>map(Amount::new).orElse(Unreadable.VALUE);
  }

  static Optional<Amount> amount(String text) {
    return Quantity.parse(text).map(Amount::new);
  }

  static Optional<Version> version(String text) {
    Matcher form = SEMVER.matcher(text);
    return form.matches()
        ? Optional.of(
            new Version(
                Long.parseLong(form.group(1)),
                Long.parseLong(form.group(2)),
                Long.parseLong(form.group(3)),
                Objects.requireNonNullElse(form.group(4), "")))
        : Optional.empty();
  }

  /** A quantity, or a whole number beside one. */
  static BigDecimal numberOf(Object value) {
    return value instanceof Long number ? BigDecimal.valueOf(number) : ((Amount) value).value();
  }

  /**
   * Throws for values of different types, and for two prereleases of one version, which are not put
   * in order here.
   */
  static long compare(Object one, Object other) {
    if (one instanceof Amount amount) {
      return amount.value().compareTo(((Amount) other).value());
    }
    Version left = (Version) one;
    Version right = (Version) other;
    int order =
        Comparator.comparingLong(Version::major)
            .thenComparingLong(Version::minor)
            .thenComparingLong(Version::patch)
            .thenComparing(version -> version.prerelease().isEmpty())
            .compare(left, right);
    if (order == 0 && !left.equals(right)) {
      throw new IllegalArgumentException("two prereleases");
    }
    return Integer.signum(order);
  }
}
