package io.podmuster.kube;

import java.util.Arrays;

/** The forms that Kubernetes demands of names, label keys and label values. */
public final class Names {
  public static final int MAX_LABEL = 63;
  public static final int MAX_SUBDOMAIN = 253;

  private Names() {}

  /** RFC 1123: lower-case letters, digits and inner dashes, at most 63. */
  public static boolean isDnsLabel(String name) {
    return name.length() <= MAX_LABEL && hasLabelForm(name);
  }

  /** RFC 1035: a DNS label that starts with a letter, as a Service's name must. */
  public static boolean isDns1035Label(String name) {
    return isDnsLabel(name) && name.charAt(0) >= 'a';
  }

  public static boolean isDnsSubdomain(String name) {
    return name.length() <= MAX_SUBDOMAIN
        && Arrays.stream(name.split("\\.", -1)).allMatch(Names::hasLabelForm);
  }

  public static boolean isLabelValue(String value) {
    if (value.isEmpty()) {
      return true;
    }
    if (value.length() > MAX_LABEL
        || !isAlphanumeric(value.charAt(0))
        || !isAlphanumeric(value.charAt(value.length() - 1))) {
      return false;
    }
    for (int i = 1; i < value.length() - 1; i++) {
      char c = value.charAt(i);
      if (!isAlphanumeric(c) && c != '-' && c != '_' && c != '.') {
        return false;
      }
    }
    return true;
  }

  /** The form of a label key, a gate name or a resource name. */
  public static boolean isQualifiedName(String key) {
    int slash = key.indexOf('/');
    String name = key.substring(slash + 1);
    return (slash < 0 || isDnsSubdomain(key.substring(0, slash)))
        && !name.isEmpty()
        && isLabelValue(name);
  }

  private static boolean hasLabelForm(String name) {
    for (int i = 0; i < name.length(); i++) {
      char c = name.charAt(i);
      boolean innerDash = c == '-' && i > 0 && i < name.length() - 1;
      if (!innerDash && !isLowerAlphanumeric(c)) {
        return false;
      }
    }
    return !name.isEmpty();
  }

  private static boolean isLowerAlphanumeric(char c) {
    return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9');
  }

  private static boolean isAlphanumeric(char c) {
    return isLowerAlphanumeric(c) || (c >= 'A' && c <= 'Z');
  }
}
