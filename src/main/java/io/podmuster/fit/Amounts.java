package io.podmuster.fit;

import io.podmuster.kube.Quantity;
import java.math.BigDecimal;
import java.math.RoundingMode;

/**
 * Amounts as the scheduler counts them: CPU in thousandths, all else in whole units, rounded up.
 */
final class Amounts {
  /** More than any node has. A sum over 30,000 nodes still fits a long. */
  static final long UNLIMITED = 1L << 48;

  private static final BigDecimal MOST = BigDecimal.valueOf(UNLIMITED);

  private Amounts() {}

  static long of(String resource, BigDecimal amount) {
    return amount
        .movePointRight(digitsOf(resource))
        .min(MOST)
        .max(BigDecimal.ZERO)
        .setScale(0, RoundingMode.CEILING)
        .longValue();
  }

  static String format(String resource, long amount) {
    return Quantity.format(resource, asQuantity(resource, amount));
  }

  static BigDecimal asQuantity(String resource, long amount) {
    return BigDecimal.valueOf(amount, digitsOf(resource));
  }

  private static int digitsOf(String resource) {
    return resource.equals("cpu") ? 3 : 0;
  }

  /** For amounts of no less than 0. It stops at the largest long. */
  static long plus(long one, long other) {
    return one + other < 0 ? Long.MAX_VALUE : one + other;
  }

  /** The same. */
  static long times(long one, long other) {
    return other > 0 && one > Long.MAX_VALUE / other ? Long.MAX_VALUE : one * other;
  }
}
