package io.podmuster.kinds.lws;

import io.podmuster.json.Field;
import io.podmuster.rules.Report;
import io.podmuster.rules.Subject;
import io.podmuster.settings.Severity;

final class IdentityConflict extends LwsSpecRule {
  IdentityConflict() {
    super(
        "lws.identity-conflict",
        Severity.DENY,
        "A field does not go with the group identity: Hash has no volumeClaimTemplates, partition or fixed host name, and only Hash can replace a group at once.");
  }

  @Override
  void check(Subject subject, Field spec, Report report) {
    Field identity = spec.get("groupIdentity");
    if (!identity.is("Hash")) {
      if (spec.get("groupReplacementPolicy").is("Immediate")) {
        report.add(
            spec.get("groupReplacementPolicy"),
            "An Ordinal group reuses the names of the one before it, so LWS cannot replace it immediately.",
            "Use groupIdentity: Hash, or groupReplacementPolicy: PostTermination.");
      }
      return;
    }
    if (!group(spec).get("volumeClaimTemplates").items().isEmpty()) {
      report.add(
          identity,
          "Hash groups have no lasting names to keep volumes under, so LWS refuses volumeClaimTemplates.",
          "Use groupIdentity: Ordinal, or ephemeral volumes.");
    }
    if (rolling(spec).get("partition").numberOr(0) != 0) {
      report.add(
          identity,
          "Hash groups have no order, so LWS refuses a partition.",
          "Use groupIdentity: Ordinal, or remove the partition.");
    }
    Field hostname = leaderTemplate(spec).get("spec", "hostname");
    if (!hostname.text().isEmpty()) {
      report.addDoubtful(
          hostname,
          "Every Hash leader would have the host name \"%s\", so workers may reach the wrong one. Newer LWS releases refuse this."
              .formatted(hostname.text()),
          "Remove hostname; LWS gives each leader its own.");
    }
  }
}
