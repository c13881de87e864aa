package io.podmuster.fit;

import io.podmuster.json.Field;
import io.podmuster.kube.Lists;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The ports that a pod takes on its node. */
final class HostPorts {
  private HostPorts() {}

  static List<Consumption> of(Field template, Nodes nodes) {
    Field spec = template.get("spec");
    boolean hostNetwork = spec.get("hostNetwork").isTrue();
    List<Field> sidecars =
        Lists.filter(
            spec.get("initContainers").items(), init -> init.get("restartPolicy").is("Always"));
    Map<String, Field> taken = new LinkedHashMap<>();
    for (Field container : Lists.concat(spec.get("containers").items(), sidecars)) {
      for (Field port : container.get("ports").items()) {
        Field number =
            hostNetwork && port.get("hostPort").numberOr(0) == 0
                ? port.get("containerPort")
                : port.get("hostPort");
        String address = port.get("hostIP").textOr("0.0.0.0");
        if (number.numberOr(0) > 0) {
          taken.putIfAbsent(
              "host port %s%d/%s"
                  .formatted(
                      address.equals("0.0.0.0") ? "" : address + ":",
                      number.numberOr(0),
                      port.get("protocol").textOr("TCP")),
              number);
        }
      }
    }
    if (taken.isEmpty()) {
      return List.of();
    }
    long[] one = new long[nodes.size()];
    Arrays.fill(one, 1);
    return Lists.map(
        List.copyOf(taken.keySet()),
        name ->
            new Consumption(
                Consumption.Type.PORT,
                name,
                name,
                taken.getOrDefault(name, Field.ABSENT),
                1,
                one,
                Long.MAX_VALUE));
  }
}
