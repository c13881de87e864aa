package io.podmuster.kubeconfig;

import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Whom the kubeconfig's user acts as.
 *
 * @param user empty for nobody else
 * @param headers what each request must then carry
 */
public record Impersonation(String user, List<Map.Entry<String, String>> headers) {
  static Impersonation of(KubeconfigField user) {
    List<Map.Entry<String, String>> headers = new ArrayList<>();
    if (user.get("as-uid").isSet()) {
      headers.add(header("Uid", user.get("as-uid")));
    }
    user.get("as-groups").items().forEach(group -> headers.add(header("Group", group)));
    KubeconfigField extra = user.get("as-user-extra");
    for (String key : extra.keys()) {
      String name = "Extra-" + URLEncoder.encode(key, StandardCharsets.UTF_8).replace("+", "%20");
      extra.get(key).items().forEach(value -> headers.add(header(name, value)));
    }
    KubeconfigField as = user.get("as");
    if (as.isSet() || !headers.isEmpty()) {
      // The API server takes a blank name for no impersonation at all.
      if (as.text().isBlank()) {
        throw as.problem(
            "must name a user"
                + (as.isSet() ? "" : " when as-uid, as-groups or as-user-extra is set"));
      }
      headers.add(header("User", as));
    }
    return new Impersonation(as.text(), List.copyOf(headers));
  }

  /** The HTTP client writes one byte for each char, and the API server reads UTF-8. */
  private static Map.Entry<String, String> header(String name, KubeconfigField value) {
    if (value.text().chars().anyMatch(Character::isISOControl)) {
      throw value.problem("holds a control character");
    }
    byte[] bytes = value.text().strip().getBytes(StandardCharsets.UTF_8);
    return Map.entry("Impersonate-" + name, new String(bytes, StandardCharsets.ISO_8859_1));
  }
}
