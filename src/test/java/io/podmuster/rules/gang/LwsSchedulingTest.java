package io.podmuster.rules.gang;

import static io.podmuster.rules.gang.GangCase.of;
import static io.podmuster.testing.Workloads.lws;
import static io.podmuster.testing.Workloads.template;

import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class LwsSchedulingTest {
  private static final String GANG = "schedulingPolicy: {gang: {}}";
  private static final String BASIC = "schedulingPolicy: {basic: {}}";
  private static final String EXCLUSIVE =
      "annotations: {leaderworkerset.sigs.k8s.io/exclusive-topology: rack}";
  private static final String DELEGATED = "annotations: {scheduling.k8s.io/group-template-name: a}";
  private static final String OWNED =
      "ownerReferences: [{apiVersion: a.io/v1, kind: A, name: a, uid: %s, controller: true}], ";
  private static final String AT_TEMPLATE_NAME =
      " at metadata.annotations[scheduling.k8s.io/group-template-name]";
  private static final String INVALID = "deny scheduling-invalid at spec.scheduling";
  private static final String CHANGED = "deny scheduling-changed at spec.scheduling";
  private static final String PLAIN = template("", "");

  private static String scheduling(String inside) {
    return lws("", "scheduling: {" + inside + "}", PLAIN);
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource({"creates", "updates", "providers"})
  void judges(GangCase each) {
    each.verify();
  }

  static Stream<GangCase> creates() {
    String claim = "resourceClaims: [{name: nic, resourceClaimTemplateName: a}]";
    String claimed = "scheduling: {replica: {worker: {" + claim + "}}}";
    return Stream.of(
        of("nothing set is the replica level", scheduling("")),
        of(
                "the top and an empty replica",
                scheduling(GANG + ", replica: {}"),
                "deny scheduling-levels at spec.scheduling")
            .saying("the lws and replica levels"),
        of(
            "replica and role, and nothing else is judged",
            scheduling("replica: {schedulingPolicy: {}, leader: {}}"),
            "deny scheduling-levels at spec.scheduling"),
        of("a null replica is no level", scheduling(GANG + ", replica: null")),
        of("an empty policy", scheduling("schedulingPolicy: {}"), INVALID + ".schedulingPolicy"),
        of(
            "an empty disruption mode",
            scheduling("replica: {disruptionMode: {}}"),
            INVALID + ".replica.disruptionMode"),
        of(
            "disrupting all of a defaulted basic group",
            scheduling("disruptionMode: {all: {}}"),
            INVALID + ".disruptionMode"),
        of(
            "disrupting all of a defaulted gang",
            scheduling("replica: {disruptionMode: {all: {}}}")),
        of(
            "two topology keys",
            scheduling("schedulingConstraints: {topology: [{key: a}, {key: b}]}"),
            INVALID + ".schedulingConstraints.topology"),
        of(
            "a malformed topology key",
            scheduling("schedulingConstraints: {topology: [{key: 'a b'}]}"),
            INVALID + ".schedulingConstraints.topology[0].key"),
        of(
            "a group count",
            scheduling("schedulingPolicy: {gang: {minGroupCount: 1}}"),
            INVALID + ".schedulingPolicy.gang.minGroupCount"),
        of(
            "roles without a worker",
            scheduling("replica: {leader: {}}").replace("size: 4", "size: 1"),
            "deny scheduling-invalid at spec.leaderWorkerTemplate.size"),
        of(
                "a worker minimum other than size - 1",
                scheduling("replica: {worker: {schedulingPolicy: {gang: {minCount: 2}}}}"),
                INVALID + ".replica.worker.schedulingPolicy.gang.minCount")
            .saying("accepts only 3"),
        of(
            "LeaderReady with the default gang",
            lws("", "startupPolicy: LeaderReady, scheduling: {}", PLAIN),
            "deny scheduling-deadlock at spec.scheduling"),
        of(
            "LeaderReady with role gangs",
            lws(
                "",
                "startupPolicy: LeaderReady, scheduling: {replica: {worker: {" + GANG + "}}}",
                PLAIN)),
        of(
            "exclusive topology with a role gang",
            lws(EXCLUSIVE, "scheduling: {replica: {worker: {" + GANG + "}}}", PLAIN),
            "deny scheduling-deadlock at spec.scheduling"),
        of(
            "exclusive topology with a basic group",
            lws(EXCLUSIVE, "scheduling: {" + BASIC + "}", PLAIN)),
        of(
            "two priority classes",
            lws("", "scheduling: {}", PLAIN, template("", "priorityClassName: high")),
            INVALID),
        of(
            "a template that names a group",
            lws("", "scheduling: {}", template("", "schedulingGroup: {podGroupName: a}")),
            INVALID),
        of(
            "a group claim that the template lacks",
            lws("", claimed, PLAIN),
            INVALID + ".replica.worker.resourceClaims[0]"),
        of("a group claim that the template repeats", lws("", claimed, template("", claim))));
  }

  static Stream<GangCase> updates() {
    String delegated = lws(OWNED.formatted("u1") + DELEGATED, "scheduling: {}", PLAIN);
    return Stream.of(
        of("adding it", scheduling(""), CHANGED).replacing(lws("", "", PLAIN)),
        of("removing it", lws("", "", PLAIN), CHANGED).replacing(scheduling("")),
        of("another level", scheduling(GANG), CHANGED)
            .replacing(scheduling(""))
            .saying("from replica to lws"),
        of(
                "another policy",
                scheduling("replica: {" + BASIC + "}"),
                CHANGED + ".replica.schedulingPolicy")
            .replacing(scheduling("")),
        of("spelling out the default", scheduling("replica: {" + GANG + "}"))
            .replacing(scheduling("")),
        of(
                "another priority class",
                lws("", "scheduling: {}", template("", "priorityClassName: high")),
                "deny scheduling-changed at spec.leaderWorkerTemplate")
            .replacing(scheduling("")),
        of(
                "ending a delegation",
                lws(OWNED.formatted("u1"), "scheduling: {}", PLAIN),
                "warn scheduling-changed" + AT_TEMPLATE_NAME)
            .replacing(delegated),
        of(
                "another controller",
                delegated.replace("u1", "u2"),
                "warn scheduling-changed at metadata.ownerReferences")
            .replacing(delegated));
  }

  static Stream<GangCase> providers() {
    String volcano = "lws: {provider: volcano}";
    String unsupported = " scheduling-unsupported at spec.scheduling";
    return Stream.of(
        of("no provider", scheduling(""), "warn" + unsupported).under("lws: {provider: none}"),
        of("no v1beta1", scheduling(""), "warn" + unsupported)
            .serving("scheduling.k8s.io/v1alpha2"),
        of(
                "Volcano at the top level",
                lws("", "scheduling: {" + GANG + "}", template("", "schedulerName: volcano")),
                "deny" + unsupported)
            .under(volcano),
        of(
            "Volcano, going by the scheduler alone",
            lws(
                "",
                "scheduling: {replica: {" + BASIC + "}}",
                template("", "schedulerName: volcano")),
            "warn" + unsupported + ".replica.schedulingPolicy"),
        of(
                "delegation without an owner",
                lws(DELEGATED, "scheduling: {}", PLAIN),
                "deny scheduling-delegation" + AT_TEMPLATE_NAME)
            .under("lws: {provider: kubernetes}"),
        of(
            "a parent without a template",
            lws(
                "annotations: {scheduling.k8s.io/parent-compositepodgroup: a}",
                "scheduling: {}",
                PLAIN),
            "warn scheduling-delegation at metadata.annotations[scheduling.k8s.io/parent-compositepodgroup]"));
  }
}
