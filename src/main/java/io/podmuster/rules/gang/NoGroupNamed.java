package io.podmuster.rules.gang;

import io.podmuster.json.Field;
import io.podmuster.kube.Keys;
import io.podmuster.kube.Lists;
import io.podmuster.model.GangScheduler;
import io.podmuster.model.GroupRequest;
import io.podmuster.model.Level;
import io.podmuster.model.Trait;
import io.podmuster.rules.Report;
import io.podmuster.settings.Severity;
import java.util.List;

final class NoGroupNamed extends GangRule {
  static final String ID = "gang.no-group-named";

  NoGroupNamed() {
    super(
        ID,
        Severity.DENY,
        "The label podmuster.io/gang is \"existing\", but the pods name no PodGroup to wait for, so Podmuster refuses them. Only a warning where an operator may add the name.");
  }

  @Override
  protected void check(GangFacts plan, Report report) {
    for (Member member : plan.members()) {
      if (member.level().orElse(null) != Level.EXISTING
          || member.bypassesScheduler()
          || getsName(member, plan)) {
        continue;
      }
      boolean operatorMayName =
          plan.workload().runner().ownGroups().isPresent()
              || plan.flag().isPresent()
              || !plan.workload().definition().has(Trait.KNOWN_TEMPLATES);
      Field label = member.template().label(Keys.GANG);
      String fix = fix(plan.subject().registry().schedulers().providers());
      if (operatorMayName) {
        report.addDoubtful(
            label,
            plan.flag().isPresent()
                ? "The template names no PodGroup to wait for, so Podmuster will refuse the pods."
                : "The template names no PodGroup to wait for. Unless its operator runs with gang scheduling and adds the name, Podmuster will refuse the pods.",
            fix);
      } else {
        report.add(
            label,
            "The level is \"existing\" but no PodGroup is named, so Podmuster will refuse the pods.",
            fix);
      }
    }
  }

  private static String fix(List<GangScheduler> providers) {
    List<String> links = Lists.map(providers, provider -> provider.link().described());
    return "Name the group in %s or %s; or choose another level, and Podmuster makes the group.%s"
        .formatted(
            String.join(", ", links.subList(0, links.size() - 1)),
            links.get(links.size() - 1),
            String.join("", Lists.map(providers, NoGroupNamed::ifDropped)));
  }

  /** A sentence to append, where a name that was written may have been dropped. */
  static String ifDropped(GangScheduler provider) {
    return provider.pitfalls().droppedField().map(field -> " " + field.when()).orElse("");
  }

  private static boolean getsName(Member member, GangFacts plan) {
    return plan.workload().runner().alwaysMakesGroups(plan.subject().settings())
        || member.namesGroup()
        || member.requests().stream()
            .anyMatch(
                each ->
                    each.type() == GroupRequest.Type.CONTROLLER
                        || each.type() == GroupRequest.Type.OPERATOR);
  }
}
