package io.podmuster.model;

import io.podmuster.kube.Digests;
import io.podmuster.kube.Names;
import java.util.HexFormat;
import java.util.List;

/** Makes names that fit a label value. Clusters store them, so the recipe is frozen. */
public final class GroupNames {
  /** Forty bits: two groups must share their readable part too before they can collide. */
  private static final int HASH_BYTES = 5;

  private static final int MAX_READABLE = Names.MAX_LABEL - 1 - 2 * HASH_BYTES;

  private GroupNames() {}

  /** The readable parts joined by dashes and cut to fit, then a hash of the identity. */
  public static String derive(List<String> readable, List<String> identity) {
    StringBuilder name = new StringBuilder();
    for (String part : readable) {
      for (int i = 0; i < part.length() && name.length() < MAX_READABLE; i++) {
        char c = part.charAt(i);
        if ((c >= 'a' && c <= 'z') || (c >= '0' && c <= '9')) {
          name.append(c);
        } else if (c >= 'A' && c <= 'Z') {
          name.append(Character.toLowerCase(c));
        } else {
          separate(name);
        }
      }
      separate(name);
    }
    byte[] hash = Digests.sha256(String.join("\n", identity));
    return name.append(HexFormat.of().formatHex(hash, 0, HASH_BYTES)).toString();
  }

  /** The {@code podmuster.io/group} label for someone else's PodGroup: its name, if that fits. */
  public static String labelFor(String podGroupName) {
    return Names.isLabelValue(podGroupName)
        ? podGroupName
        : derive(List.of(podGroupName), List.of(podGroupName));
  }

  private static void separate(StringBuilder name) {
    if (!name.isEmpty() && name.charAt(name.length() - 1) != '-') {
      name.append('-');
    }
  }
}
