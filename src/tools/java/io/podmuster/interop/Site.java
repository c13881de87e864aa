package io.podmuster.interop;

import io.podmuster.e2e.harness.Api;
import io.podmuster.e2e.harness.Installation;
import io.podmuster.e2e.harness.Testbed;
import io.podmuster.testing.Provider;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A control plane with every real program and Podmuster on it. */
final class Site {
  static final List<Provider> SCHEDULERS =
      List.of(Provider.VOLCANO, Provider.COSCHEDULING, Provider.KAI);

  private final Peers peers;
  private final Testbed testbed;
  private final Programs programs;
  private final LivePods pods;
  private final Map<Provider, Rounds> rounds;
  private final Explanations explanations;
  private Setup setup = Setup.STOCK;

  Site(Peers peers) {
    this.peers = peers;
    Map<Project, Install> installs =
        Stream.of(Project.values())
            .collect(Collectors.toMap(project -> project, project -> new Install(peers, project)));
    testbed =
        Testbed.withRealKinds(api -> installs.values().forEach(install -> install.apply(api)));
    programs = new Programs(peers, installs, testbed);
    programs.start();
    testbed.podmuster().ensure("");
    pods = new LivePods(testbed.api());
    explanations = new Explanations(testbed.kubeconfig());
    rounds =
        SCHEDULERS.stream()
            .collect(Collectors.toMap(each -> each, each -> new Rounds(testbed.api(), pods, each)));
    rounds.values().forEach(Rounds::awaitNext);
  }

  void use(Setup wanted) {
    if (wanted != setup) {
      setup = wanted;
      programs.use(wanted);
      testbed.podmuster().ensure(Installation.valuesWith(wanted.settings));
    }
  }

  Testbed testbed() {
    return testbed;
  }

  Api api() {
    return testbed.api();
  }

  Explanations explanations() {
    return explanations;
  }

  LivePods pods() {
    return pods;
  }

  void awaitRound(Provider scheduler) {
    rounds.get(scheduler).awaitNext();
  }

  List<String> endedPrograms() {
    return programs.ended();
  }

  Peers peers() {
    return peers;
  }
}
