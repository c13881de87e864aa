package io.podmuster.kinds.jobset;

import io.podmuster.json.Field;
import io.podmuster.kube.Meta;
import io.podmuster.model.Workload;
import io.podmuster.rules.namespace.OperatorObjects;
import java.util.ArrayList;
import java.util.List;

/** The claims that a JobSet makes, one for each template (volume_claim_policy.go, 0.11). */
final class JobSetObjects implements OperatorObjects {
  @Override
  public List<ClaimTemplate> claimTemplates(Workload workload) {
    List<ClaimTemplate> templates = new ArrayList<>(0);
    if (workload.hasShape(JobSets.JOB_SET)) {
      for (Field policy : workload.spec().get("volumeClaimPolicies").items()) {
        for (Field template : policy.get("templates").items()) {
          templates.add(
              new ClaimTemplate(template, Meta.name(template) + "-" + workload.name(), false));
        }
      }
    }
    return templates;
  }
}
