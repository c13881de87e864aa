package io.podmuster.kinds.rbg;

import io.podmuster.json.Field;
import io.podmuster.kube.Names;
import io.podmuster.model.Workload;
import io.podmuster.rules.AwaitedNames;
import io.podmuster.rules.NearNames;
import io.podmuster.rules.Report;
import io.podmuster.rules.Rule;
import io.podmuster.rules.Subject;
import io.podmuster.rules.Values;
import io.podmuster.settings.Severity;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** It follows the operator's rolebasedgroup_controller.go and pkg/dependency. */
final class InvalidGroupRoles extends Rule {
  private static final String NEVER = ", so the operator will never start the group.";

  InvalidGroupRoles() {
    super(
        "rbg.invalid-roles",
        Severity.DENY,
        "The roles of a RoleBasedGroup depend on one that is not there or on each other, name a template that is not there, or get the same name for their children; or it asks for two kinds of gang at once.");
  }

  @Override
  public void check(Subject subject, Report report) {
    Workload group = subject.workload();
    if (!group.is(RoleBasedGroups.GROUP)) {
      return;
    }
    Set<String> templates = Values.names(group.spec().get("roleTemplates"));
    Map<String, List<Field>> awaited = new LinkedHashMap<>();
    Set<String> children = new HashSet<>();
    for (Field role : group.spec().get("roles").items()) {
      Field name = role.get("name");
      awaited.putIfAbsent(name.text(), role.get("dependencies").items());
      Field template = RoleReader.sourceOf(role).get("templateRef", "name");
      if (!template.text().isEmpty() && !templates.contains(template.text())) {
        report.add(
            template,
            "There is no role template \"%s\"%s".formatted(template.text(), NEVER),
            NearNames.didYouMean(template.text(), templates)
                + "Name an entry of spec.roleTemplates.");
      }
      String child = group.name() + "-" + name.text();
      String cut = child.substring(0, Math.min(child.length(), Names.MAX_LABEL));
      if (!children.add(cut)) {
        report.addDoubtful(
            name,
            "This role and an earlier one both get a child named \"%s\", and will overwrite each other."
                .formatted(cut),
            "Rename one, or shorten the group's name: the operator cuts names at 63 characters.");
      }
    }
    AwaitedNames.check(awaited, "role", NEVER, report);
    Field ofInstances = group.object().annotation(RoleBasedGroups.INSTANCE_GANG);
    if (ofInstances.is("true") && group.object().annotation(RoleBasedGroups.GANG).is("true")) {
      report.add(
          ofInstances,
          "The group asks for one gang of all roles and for one of each instance" + NEVER,
          "Remove one of the two annotations.");
    }
  }
}
