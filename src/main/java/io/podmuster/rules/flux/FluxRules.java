package io.podmuster.rules.flux;

import io.podmuster.rules.Rule;
import java.util.List;

/** The rules about MiniClusters and Ensembles, whose operators have no webhook. */
public final class FluxRules {
  public static final List<Rule> ALL =
      List.of(
          new SizeOutOfRange(),
          new BadContainer(),
          new BadSetting(),
          new BadName(),
          new EditWithoutEffect(),
          new BadMember(),
          new BadEnsembleYaml(),
          new RuleCannotFire(),
          new CannotResize(),
          new JobTooLarge(),
          new SuspectRule(),
          new QuorumLowered());

  private FluxRules() {}
}
