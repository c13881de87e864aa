package io.podmuster.rules.template;

import io.podmuster.json.Field;
import io.podmuster.kube.Names;
import io.podmuster.rules.Report;
import io.podmuster.rules.Template;
import io.podmuster.rules.TemplateRule;
import io.podmuster.rules.Values;
import io.podmuster.settings.Severity;
import java.util.Set;

final class InvalidPort extends TemplateRule {
  private static final int HIGHEST = 65_535;
  private static final int LONGEST_NAME = 15;
  private static final Set<String> PROTOCOLS = Set.of("TCP", "UDP", "SCTP");

  InvalidPort() {
    super(
        "template.invalid-port",
        Severity.DENY,
        "A container port is out of range, has an unknown protocol, or has a name that Kubernetes refuses, such as one over 15 characters.");
  }

  @Override
  protected void check(Template template, Report report) {
    for (Field container : template.containers()) {
      container.get("ports").items().forEach(port -> checkPort(port, report));
    }
  }

  private static void checkPort(Field port, Report report) {
    Field number = port.get("containerPort");
    if (number.isAbsent() || Values.isOutside(number, 1, HIGHEST)) {
      outOfRange(number, report);
    }
    if (Values.isOutside(port.get("hostPort"), 0, HIGHEST)) {
      outOfRange(port.get("hostPort"), report);
    }
    Field name = port.get("name");
    if (Values.breaks(name, InvalidPort::isName)) {
      report.add(
          name,
          "\"" + name.text() + "\" is no valid port name" + REFUSED,
          "Use at most 15 lower-case letters, digits and single inner dashes, with at least one letter.");
    }
    Field protocol = port.get("protocol");
    if (Values.breaks(protocol, PROTOCOLS::contains)) {
      report.add(
          protocol,
          "\"" + protocol.text() + "\" is no protocol" + REFUSED,
          "Use TCP, UDP or SCTP.");
    }
  }

  private static void outOfRange(Field number, Report report) {
    report.add(
        number,
        (number.isAbsent() ? "A port has no containerPort" : "There is no port " + number.node())
            + REFUSED,
        "Use a number from 1 to 65535.");
  }

  private static boolean isName(String name) {
    return name.length() <= LONGEST_NAME
        && Names.isDnsLabel(name)
        && !name.contains("--")
        && name.chars().anyMatch(Character::isLetter);
  }
}
