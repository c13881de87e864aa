package io.podmuster.kinds.volcanojob;

import io.podmuster.json.Field;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A job's plugins and their arguments. It follows Volcano's pkg/controllers/job/plugins. */
record Plugins(Field all) {
  /** The options of each plugin. One that ends in "=" takes a value. */
  static final Map<String, List<String>> OPTIONS =
      Map.of(
          "env", List.of(),
          "svc",
              List.of("publish-not-ready-addresses", "disable-network-policy", "inject-hosts-env"),
          "ssh", List.of("ssh-key-file-path=", "ssh-private-key=", "ssh-public-key=", "ssh-port="),
          "tensorflow", List.of("ps=", "worker=", "chief=", "evaluator=", "port="),
          "mpi", List.of("master=", "worker=", "port="),
          "pytorch",
              List.of(
                  "master=",
                  "worker=",
                  "port=",
                  "wait-master-enabled",
                  "wait-master-timeout=",
                  "wait-master-image="),
          "hcclrank", List.of("master=", "worker="),
          "ray",
              List.of(
                  "head=",
                  "headContainer=",
                  "worker=",
                  "workerContainer=",
                  "port=",
                  "dashboardPort=",
                  "clientPort="));

  private static final Pattern OPTION = Pattern.compile("--?([^=]+)(?:=(.*))?", Pattern.DOTALL);

  /**
   * @param unread the first argument that is no option of the plugin; absent if there is none
   */
  record Arguments(Map<String, String> values, Field unread) {}

  static Plugins of(Field spec) {
    return new Plugins(spec.get("plugins"));
  }

  boolean has(String plugin) {
    return all.node().has(plugin);
  }

  /** The plugins of the frameworks bring svc along. */
  boolean makeService() {
    return Stream.of("svc", "tensorflow", "mpi", "pytorch", "ray").anyMatch(this::has);
  }

  /** As Go's flag package, which stops at the first argument that it does not know. */
  Arguments argumentsOf(String plugin) {
    List<String> known = OPTIONS.getOrDefault(plugin, List.of());
    Map<String, String> values = new HashMap<>();
    Iterator<Field> arguments = all.key(plugin).items().iterator();
    while (arguments.hasNext()) {
      Field argument = arguments.next();
      Matcher option = OPTION.matcher(argument.text());
      String name = option.matches() ? option.group(1) : "";
      if (known.contains(name + "=")) {
        String value = option.group(2);
        values.put(
            name,
            value == null && arguments.hasNext()
                ? arguments.next().text()
                : Objects.toString(value, ""));
      } else if (!known.contains(name)) {
        return new Arguments(values, argument);
      }
    }
    return new Arguments(values, Field.ABSENT);
  }

  /** The task that has a role, such as "master". By default it has the role's name. */
  String taskFor(String plugin, String role) {
    return argumentsOf(plugin).values().getOrDefault(role, role);
  }
}
