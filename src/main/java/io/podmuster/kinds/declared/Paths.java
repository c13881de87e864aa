package io.podmuster.kinds.declared;

import io.podmuster.json.Field;
import java.util.regex.Pattern;

/** The dotted paths of a declaration. */
final class Paths {
  private static final String ROOT = "$.";
  private static final Pattern FORM = Pattern.compile("\\.|(\\$\\.)?[\\w-]+(\\.[\\w-]+)*");

  private Paths() {}

  static boolean isValid(String path) {
    return path.isEmpty() || FORM.matcher(path).matches();
  }

  static Field in(Field object, String path) {
    return in(object, object, path);
  }

  /** Absent for an empty path. A lone dot is the entry itself. */
  static Field in(Field object, Field entry, String path) {
    if (path.isEmpty() || path.equals(".")) {
      return path.isEmpty() ? Field.ABSENT : entry;
    }
    boolean fromRoot = path.startsWith(ROOT);
    Field field = fromRoot ? object : entry;
    for (String member : path.substring(fromRoot ? ROOT.length() : 0).split("\\.", -1)) {
      field = field.get(member);
    }
    return field;
  }
}
