package io.podmuster.rules.namespace;

import io.podmuster.kube.Kinds;
import io.podmuster.model.Integration;
import io.podmuster.rules.Rule;
import java.util.List;

/** The rules about pods that are never created, or never get their volumes. */
public final class NamespaceRules {
  public static final Integration CONSULTS =
      Integration.NONE.consulting(Kinds.RESOURCE_QUOTA, Kinds.SERVICE_ACCOUNT);

  public static final List<Rule> ALL =
      List.of(
          new AboveQuota(),
          new QuotaForcesTurns(),
          new UnsetResources(),
          new RefusedByLimitRange(),
          new PodSecurity(),
          new MissingServiceAccount(),
          new MissingPodPriority(),
          new MissingRuntimeClass(),
          new RuntimeClassConflict(),
          new MissingVolumeClaim(),
          new MissingStorageClass());

  private NamespaceRules() {}
}
