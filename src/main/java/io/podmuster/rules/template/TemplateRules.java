package io.podmuster.rules.template;

import io.podmuster.rules.Rule;
import java.util.List;

/** The rules about what Kubernetes refuses in the pods and Jobs that an operator makes. */
public final class TemplateRules {
  public static final List<Rule> ALL =
      List.of(
          new WrongType(),
          new NoContainer(),
          new MissingImage(),
          new MissingVolume(),
          new InvalidVolume(),
          new InvalidPartName(),
          new DuplicatePartName(),
          new InvalidLabel(),
          new InvalidResources(),
          new InvalidEnv(),
          new InvalidPort(),
          new InvalidProbe(),
          new InvalidPlacement(),
          new InvalidPolicy(),
          new InvalidJob(),
          new RefusedByApiServer());

  private TemplateRules() {}
}
