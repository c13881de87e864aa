package io.podmuster.rules;

import io.podmuster.kube.Lists;
import java.util.List;

/**
 * All that the rules and the policy say of one object.
 *
 * @param exemptions the findings that were waived; they are not among {@code findings}
 */
public record Judgement(List<Finding> findings, List<Exemption> exemptions) {
  public static final Judgement CLEAN = new Judgement(List.of());

  public Judgement {
    findings = List.copyOf(findings);
    exemptions = List.copyOf(exemptions);
  }

  public Judgement(List<Finding> findings) {
    this(findings, List.of());
  }

  public boolean isClean() {
    return findings.isEmpty() && exemptions.isEmpty();
  }

  public boolean denies() {
    return Lists.any(findings, Finding::denies);
  }
}
