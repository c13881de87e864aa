package io.podmuster.judge;

import io.podmuster.rules.Rule;
import io.podmuster.rules.dra.DraRules;
import io.podmuster.rules.flux.FluxRules;
import io.podmuster.rules.gang.GangRules;
import io.podmuster.rules.lws.LwsRules;
import io.podmuster.rules.lwsscheduling.LwsSchedulingRules;
import io.podmuster.rules.mpi.MpiRules;
import io.podmuster.rules.name.NameRules;
import io.podmuster.rules.offload.OffloadRules;
import io.podmuster.rules.queue.QueueRules;
import io.podmuster.rules.ray.RayRules;
import io.podmuster.rules.template.TemplateRules;
import io.podmuster.rules.trainjob.TrainJobRules;
import io.podmuster.stamp.UnusablePod;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Every rule, in the order in which findings are reported. */
public final class Catalogue {
  private static final List<Rule> RULES =
      Stream.of(
              TemplateRules.ALL,
              DraRules.ALL,
              NameRules.ALL,
              LwsRules.ALL,
              List.<Rule>of(new UnusablePod()),
              TrainJobRules.ALL,
              RayRules.ALL,
              MpiRules.ALL,
              GangRules.ALL,
              LwsSchedulingRules.ALL,
              QueueRules.ALL,
              FluxRules.ALL,
              OffloadRules.ALL)
          .flatMap(List::stream)
          .toList();

  private Catalogue() {}

  public static List<Rule> rules() {
    return RULES;
  }

  public static Optional<Rule> rule(String id) {
    return RULES.stream().filter(rule -> rule.id().equals(id)).findFirst();
  }
}
