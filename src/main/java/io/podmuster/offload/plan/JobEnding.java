package io.podmuster.offload.plan;

import io.podmuster.json.Field;
import io.podmuster.kube.InterLinkKeys;
import io.podmuster.model.Membership;
import io.podmuster.model.Registry;

/** When a job is over. */
public enum JobEnding {
  /** Rank 0 does the job and the others serve it, so the site may stop them when it exits. */
  WITH_HEAD,
  /** Each rank has work of its own, and one that is stopped early has failed. */
  EVERY_RANK;

  public static JobEnding of(Field head, Registry registry) {
    Field chosen = head.annotation(InterLinkKeys.GANG_END);
    if (!head.annotation(InterLinkKeys.LAUNCHER).text().isBlank()) {
      return WITH_HEAD;
    }
    if (chosen.isPresent()) {
      return chosen.is(InterLinkKeys.EVERY_RANK) ? EVERY_RANK : WITH_HEAD;
    }
    return registry.membership(head).filter(JobEnding::leads).isPresent() ? WITH_HEAD : EVERY_RANK;
  }

  private static boolean leads(Membership head) {
    return head.kind()
        .offloading()
        .filter(offloading -> offloading.isHead(head.podSet()))
        .isPresent();
  }
}
