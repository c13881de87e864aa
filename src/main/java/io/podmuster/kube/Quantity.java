package io.podmuster.kube;

import com.fasterxml.jackson.databind.JsonNode;
import io.podmuster.json.Field;
import io.podmuster.json.Work;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Kubernetes quantities such as {@code 500m} and {@code 1.5Gi}, compared by value. */
public final class Quantity {
  // The bounds keep a hostile "1e999999999" from costing memory; no real quantity comes near them.
  private static final Pattern FORM =
      Pattern.compile(
          "([+-]?(?:\\d{1,40}(?:\\.\\d{0,40})?|\\.\\d{1,40}))(?:([KMGTPE])i|[eE]([+-]?\\d{1,2})|([numkMGTPE]))?");
  private static final String BINARY = "KMGTPE";
  private static final String DECIMAL = "num kMGTPE";
  private static final BigDecimal KIBI = BigDecimal.valueOf(1024);

  /** Nearly every quantity is a few digits and one of these, which needs no pattern. */
  private static final Map<String, BigDecimal> COMMON_UNITS =
      Stream.of("", "m", "Mi", "Gi", "Ti")
          .collect(Collectors.toMap(unit -> unit, unit -> parseAnyForm("1" + unit).orElseThrow()));

  private static final int LONG_DIGITS = 18;

  private Quantity() {}

  /** The value of a string or number; empty if it is no quantity. */
  public static Optional<BigDecimal> of(Field field) {
    JsonNode node = field.node();
    if (node.isInt()) {
      return Optional.of(BigDecimal.valueOf(node.intValue()));
    }
    return node.isNumber() || node.isTextual() ? parse(node.asText()) : Optional.empty();
  }

  public static Optional<BigDecimal> parse(String text) {
    int digits = 0;
    while (digits < text.length() && text.charAt(digits) >= '0' && text.charAt(digits) <= '9') {
      digits++;
    }
    BigDecimal unit =
        digits == 0 || digits > LONG_DIGITS ? null : COMMON_UNITS.get(text.substring(digits));
    return unit == null
        ? parseAnyForm(text)
        : Optional.of(BigDecimal.valueOf(Long.parseLong(text, 0, digits, 10)).multiply(unit));
  }

  private static Optional<BigDecimal> parseAnyForm(String text) {
    Work.spend(30 + text.length() / 4);
    Matcher form = FORM.matcher(text.strip());
    if (!form.matches()) {
      return Optional.empty();
    }
    BigDecimal number = new BigDecimal(form.group(1));
    if (form.group(2) != null) {
      return Optional.of(number.multiply(KIBI.pow(BINARY.indexOf(form.group(2)) + 1)));
    }
    if (form.group(3) != null) {
      return Optional.of(number.scaleByPowerOfTen(Integer.parseInt(form.group(3))));
    }
    if (form.group(4) != null) {
      return Optional.of(number.scaleByPowerOfTen(3 * (DECIMAL.indexOf(form.group(4)) - 3)));
    }
    return Optional.of(number);
  }

  /** Writes an amount as a person would: bytes with a binary suffix, fractions in thousandths. */
  public static String format(String resource, BigDecimal amount) {
    if (amount.stripTrailingZeros().scale() > 0) {
      return amount.movePointRight(3).setScale(0, RoundingMode.CEILING).toPlainString() + "m";
    }
    BigInteger whole = amount.toBigInteger();
    boolean bytes =
        resource.endsWith("memory")
            || resource.endsWith("storage")
            || resource.startsWith("hugepages-");
    int power =
        bytes && whole.signum() != 0 ? Math.min(whole.getLowestSetBit() / 10, BINARY.length()) : 0;
    return power == 0
        ? whole.toString()
        : whole.shiftRight(10 * power) + (BINARY.charAt(power - 1) + "i");
  }
}
