package io.podmuster.model;

import io.podmuster.kube.Names;

/**
 * A limit on an object's name that comes from the names which its operator derives from it.
 *
 * @param most how many characters the name may have
 * @param because what goes wrong above that, as a clause
 */
public record NameLimit(long most, String because, boolean certain) {
  public static NameLimit of(long most, String because) {
    return new NameLimit(most, because, true);
  }

  /** The name with this suffix becomes a host name. */
  public static NameLimit ofHost(String suffix) {
    return appended(suffix, "the controller", "a host");
  }

  public static NameLimit appended(String suffix, String who, String what) {
    return of(
        Names.MAX_LABEL - suffix.length(),
        who
            + " appends \""
            + suffix
            + "\" to name "
            + what
            + ", which is refused above 63 characters");
  }

  /** The same limit, for a case that may not come about. */
  public NameLimit only(String when) {
    return new NameLimit(most, when + because, false);
  }
}
