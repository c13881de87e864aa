package io.podmuster.rules;

import java.util.List;

/** All that the rules and the policy say of one object. */
public record Judgement(List<Finding> findings) {
  public static final Judgement CLEAN = new Judgement(List.of());

  public Judgement {
    findings = List.copyOf(findings);
  }

  public boolean denies() {
    return findings.stream().anyMatch(Finding::denies);
  }
}
