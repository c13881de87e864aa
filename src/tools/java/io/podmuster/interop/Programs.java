package io.podmuster.interop;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.e2e.harness.ControlPlane;
import io.podmuster.e2e.harness.Testbed;
import io.podmuster.json.Json;
import io.podmuster.kube.Kinds;
import io.podmuster.kube.Lists;
import io.podmuster.schedulers.kai.Kai;
import io.podmuster.testing.Await;
import io.podmuster.testing.Daemon;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.Identity;
import io.podmuster.testing.Scratch;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Runs each real program under the ServiceAccount of its install and with its shipped
 * configuration. Webhooks listen on loopback; metrics, probes and leader election are off.
 */
final class Programs {
  private static final String NO_ELECTION = "--leader-elect=false";

  private final Peers peers;
  private final Map<Project, Install> installs;
  private final Testbed testbed;
  private final Map<String, Daemon> running = new LinkedHashMap<>();

  Programs(Peers peers, Map<Project, Install> installs, Testbed testbed) {
    this.peers = peers;
    this.installs = installs;
    this.testbed = testbed;
  }

  void start() {
    // Kueue reads its metrics certificate from a fixed path unless it makes its own certificates.
    startManager(
        Project.KUEUE,
        "kueue-controller-manager",
        "{namespace: kueue-system, featureGates: {VisibilityOnDemand: false}}");
    startManager(Project.LWS, "lws-controller-manager", "internalCertManagement: {enable: false}");
    startManager(
        Project.JOBSET, "jobset-controller-manager", "internalCertManagement: {enable: false}");
    startManager(
        Project.TRAINER, "kubeflow-trainer-controller-manager", "certManagement: {enable: false}");
    startKubeRay(Setup.STOCK);
    startMpiOperator();
    startTrainingOperator(false);
    startKai();
    startCoscheduling();
    startVolcanoWebhooks();
    mountSecret(Project.KUEUE, "kueue-webhook-server-cert");
    awaitWebhooks(Project.VOLCANO, "vc-webhook-manager");
    start(Project.VOLCANO, "vc-controller-manager", "volcano-controllers", NO_ELECTION);
    startVolcanoScheduler(Setup.STOCK);
    for (Project project : List.of(Project.LWS, Project.JOBSET, Project.TRAINER, Project.KUEUE)) {
      awaitWebhooks(project, project.folder());
    }
  }

  /** Restarts the programs whose configuration differs between setups. */
  void use(Setup setup) {
    startVolcanoScheduler(setup);
    startKubeRay(setup);
    startKaiScheduler(setup);
    if (setup == Setup.MPI_V1) {
      running.remove("mpi-operator").kill();
      installs.get(Project.TRAINING_OPERATOR).replaceMpiJobs(testbed.api());
      startTrainingOperator(true);
    }
  }

  /** Its own operator, which is not run, would make the accounts. */
  private void startKai() {
    Project project = Project.KAI_SCHEDULER;
    for (String account : List.of("scheduler", "binder", "pod-grouper")) {
      testbed
          .api()
          .in(project.namespace)
          .apply("{apiVersion: v1, kind: ServiceAccount, metadata: {name: %s}}".formatted(account));
    }
    List.of("PriorityClass", "Queue")
        .forEach(kind -> installs.get(project).applyAll(testbed.api(), kind));
    // Their quota is 0, and a Deployment, which cannot be preempted, runs only within quota.
    for (String queue : List.of("default-parent-queue", "default-queue")) {
      testbed
          .api()
          .patch(
              Kai.QUEUE,
              queue,
              "spec: {resources: {cpu: {quota: -1}, memory: {quota: -1}, gpu: {quota: -1}}}");
    }
    start(
        project,
        "kai-binder",
        "binder",
        "--metrics-bind-address=0",
        "--health-probe-bind-address=0");
    start(
        project,
        "kai-podgrouper",
        "pod-grouper",
        "--metrics-bind-address=0",
        "--health-probe-bind-address=0");
    startKaiScheduler(Setup.STOCK);
  }

  private void startKaiScheduler(Setup setup) {
    launch(
        Project.KAI_SCHEDULER,
        "kai-scheduler",
        List.of("env", "KUBECONFIG=" + kubeconfig(Project.KAI_SCHEDULER, "scheduler")),
        List.of(
            "--listen-address=127.0.0.1:0",
            "--plugin-server-port=0",
            // Its other actions look for pods to move, which takes minutes with a hundred gangs
            // that can never fit.
            "--scheduler-conf=" + file(Json.object().put("actions", "allocate, stalegangeviction")),
            "--v=1",
            "--default-staleness-grace-period=" + (setup == Setup.KAI_EVICTS_SOON ? "3s" : "60s")));
  }

  /**
   * Its webhook server listens on every address, and it waits for a certificate at a fixed path.
   */
  private void startTrainingOperator(boolean withMpi) {
    Project project = Project.TRAINING_OPERATOR;
    Path certificates = installs.get(project).certificates();
    Identity.forService("training-operator", project.namespace).writeTo(certificates);
    List<String> wrapper =
        Lists.concat(
            OwnNetwork.reaching(URI.create(testbed.access().url()).getPort()),
            List.of(
                "unshare",
                "--mount",
                "sh",
                "-c",
                "mkdir -p \"$1\" && mount --bind \"$0\" \"$1\" && shift && exec \"$@\"",
                certificates.toString(),
                "/tmp/k8s-webhook-server/serving-certs"));
    List<String> flags =
        new ArrayList<>(
            List.of(
                "--kubeconfig=" + kubeconfig(project, "training-operator"),
                "--metrics-bind-address=0",
                "--health-probe-bind-address=0",
                "--controller-threads=4",
                "--kube-api-qps=100",
                "--kube-api-burst=200"));
    (withMpi
            ? List.of("mpijob")
            : List.of("tfjob", "pytorchjob", "xgboostjob", "jaxjob", "paddlejob"))
        .forEach(kind -> flags.add("--enable-scheme=" + kind));
    launch(project, "training-operator", wrapper, flags);
  }

  private void startKubeRay(Setup setup) {
    // KubeRay's chart adds this right with the flag.
    grant(
        Project.KUBERAY,
        "kuberay-operator",
        "{apiGroups: [scheduling.volcano.sh], resources: [podgroups], verbs: ['*']}");
    start(
        Project.KUBERAY,
        "kuberay",
        "kuberay-operator",
        "--enable-leader-election=false",
        "--metrics-addr=0",
        "--health-probe-bind-address=0",
        "--reconcile-concurrency=4",
        "--batch-scheduler=" + (setup == Setup.RAY_GANG_FLAG ? "volcano" : ""));
  }

  private void startVolcanoScheduler(Setup setup) {
    ObjectNode configuration =
        installs.get(Project.VOLCANO).configuration("volcano-scheduler.conf");
    setup.volcano.accept(configuration);
    start(
        Project.VOLCANO,
        "vc-scheduler",
        "volcano-scheduler",
        NO_ELECTION,
        "--cache-dumper=false",
        "--scheduler-conf=" + file(configuration));
  }

  List<String> ended() {
    return running.keySet().stream().filter(name -> !running.get(name).isAlive()).toList();
  }

  private void startVolcanoWebhooks() {
    Install install = installs.get(Project.VOLCANO);
    Path certificate = install.certificates().resolve("tls.crt");
    start(
        Project.VOLCANO,
        "vc-webhook-manager",
        "volcano-admission",
        install.argument("--enabled-admission="),
        install.argument("--webhook-namespace="),
        install.argument("--webhook-service-name="),
        "--listen-address=127.0.0.1",
        "--port=" + install.webhookPort(),
        "--ca-cert-file=" + certificate,
        "--tls-cert-file=" + certificate,
        "--tls-private-key-file=" + certificate.resolveSibling("tls.key"));
  }

  private void startCoscheduling() {
    Project project = Project.SCHEDULER_PLUGINS;
    ObjectNode configuration = installs.get(project).configuration("scheduler-config.yaml");
    configuration
        .withObjectProperty("clientConnection")
        .put("kubeconfig", kubeconfig(project, "scheduler-plugins-scheduler").toString());
    // Its chart grants no rights to DRA objects, for which the scheduler would wait.
    launch(
        project,
        "coscheduling",
        List.of(),
        List.of(
            "--secure-port=0",
            "--feature-gates=DynamicResourceAllocation=false",
            "--config=" + file(configuration)));
  }

  /** It serves its probe on port 8080 of every address, and has no flag for that. */
  private void startMpiOperator() {
    // The ClusterRole of caa3c47 lacks this right, without which no suspended MPIJob resumes.
    grant(
        Project.MPI_OPERATOR,
        "mpi-operator",
        "{apiGroups: [batch], resources: [jobs/status], verbs: [update]}");
    launch(
        Project.MPI_OPERATOR,
        "mpi-operator",
        OwnNetwork.reaching(URI.create(testbed.access().url()).getPort()),
        List.of(
            "--kubeConfig=" + kubeconfig(Project.MPI_OPERATOR, "mpi-operator"),
            // It doubles a job's delay with each event that arrives while its workers are busy.
            "--threadiness=32",
            "--kube-api-qps=100",
            "--kube-api-burst=200",
            "--controller-queue-rate-limit=1000",
            "--controller-queue-burst=2000"));
  }

  private void startManager(Project project, String account, String overrides) {
    Install install = installs.get(project);
    ObjectNode configuration = install.configuration("controller_manager_config.yaml");
    configuration.setAll(
        Fixtures.tree(
            "{leaderElection: {leaderElect: false}, health: {healthProbeBindAddress: '0'}, metrics: {bindAddress: '0'}}"));
    configuration.setAll(Fixtures.tree(overrides));
    ObjectNode webhook =
        configuration
            .putObject("webhook")
            .put("host", "127.0.0.1")
            .put("port", install.webhookPort());
    // Trainer has no such field, and looks in controller-runtime's default folder.
    if (project != Project.TRAINER) {
      webhook.put("certDir", install.certificates().toString());
    }
    start(project, project.folder(), account, "--config=" + file(configuration));
  }

  private void start(Project project, String program, String account, String... flags) {
    List<String> all = new ArrayList<>(List.of(flags));
    all.add("--kubeconfig=" + kubeconfig(project, account));
    launch(project, program, List.of(), all);
  }

  private void launch(Project project, String program, List<String> wrapper, List<String> flags) {
    List<String> command = new ArrayList<>(wrapper);
    command.add(peers.program(program).toString());
    command.addAll(flags);
    String temporary = installs.get(project).temporary().toString();
    Map<String, String> environment = new HashMap<>(ControlPlane.GO);
    // The MPI operator would prefer the caller's KUBECONFIG to its flag.
    environment.putAll(
        Map.of("TMPDIR", temporary, "DEBUG_SOCKET_DIR", temporary, "KUBECONFIG", ""));
    if (running.containsKey(program)) {
      running.get(program).kill();
    }
    running.put(program, new Daemon(program, command, environment));
  }

  /** Plays the kubelet's part for a Secret that the program fills itself. */
  private void mountSecret(Project project, String name) {
    JsonNode files =
        Await.until(
            "a certificate in Secret " + name,
            () -> testbed.api().in(project.namespace).get(Kinds.SECRET, name).path("data"),
            data -> data.has("tls.crt"));
    for (String file : List.of("tls.key", "tls.crt")) {
      Scratch.write(
          installs.get(project).certificates().resolve(file),
          new String(
              Base64.getDecoder().decode(files.path(file).asText()), StandardCharsets.US_ASCII));
    }
  }

  private void awaitWebhooks(Project project, String program) {
    running
        .get(program)
        .await(
            "the webhooks of " + program,
            () -> Scratch.isListening(installs.get(project).webhookPort()));
  }

  private void grant(Project project, String account, String rule) {
    testbed
        .api()
        .apply(
            """
        {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: %1$s-extra}, rules: [%3$s]}
        ---
        {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: %1$s-extra},
         roleRef: {kind: ClusterRole, name: %1$s-extra}, subjects: [{kind: ServiceAccount, namespace: %2$s, name: %1$s}]}
        """
                .formatted(account, project.namespace, rule));
  }

  private Path kubeconfig(Project project, String account) {
    return testbed
        .access()
        .withToken(testbed.api().in(project.namespace).token(account))
        .writeKubeconfig();
  }

  private static Path file(JsonNode configuration) {
    return Scratch.write(
        Scratch.folder("configuration").resolve("config.yaml"), configuration.toString());
  }
}
