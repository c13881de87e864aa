package io.podmuster.kube;

/** The forms that Kubernetes demands of names, label keys and label values. */
public final class Names {
  public static final int MAX_LABEL = 63;
  public static final int MAX_SUBDOMAIN = 253;

  private Names() {}

  /** RFC 1123: lower-case letters, digits and inner dashes, at most 63. */
  public static boolean isDnsLabel(String name) {
    return name.length() <= MAX_LABEL && hasLabelForm(name, 0, name.length());
  }

  /** RFC 1035: a DNS label that starts with a letter, as a Service's name must. */
  public static boolean isDns1035Label(String name) {
    return isDnsLabel(name) && name.charAt(0) >= 'a';
  }

  public static boolean isDnsSubdomain(String name) {
    int start = 0;
    for (int dot = name.indexOf('.'); dot >= 0; dot = name.indexOf('.', start)) {
      if (!hasLabelForm(name, start, dot)) {
        return false;
      }
      start = dot + 1;
    }
    return name.length() <= MAX_SUBDOMAIN && hasLabelForm(name, start, name.length());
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

  private static boolean hasLabelForm(String name, int start, int end) {
    for (int i = start; i < end; i++) {
      char c = name.charAt(i);
      boolean innerDash = c == '-' && i > start && i < end - 1;
      if (!innerDash && !isLowerAlphanumeric(c)) {
        return false;
      }
    }
    return start < end;
  }

  private static boolean isLowerAlphanumeric(char c) {
    return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9');
  }

  private static boolean isAlphanumeric(char c) {
    return isLowerAlphanumeric(c) || (c >= 'A' && c <= 'Z');
  }
}
