package io.podmuster.e2e.harness;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.json.Json;
import io.podmuster.kube.Kinds;
import io.podmuster.testing.Answer;
import io.podmuster.testing.Await;
import io.podmuster.testing.Chart;
import io.podmuster.testing.Fixtures;
import io.podmuster.testing.Identity;
import io.podmuster.testing.Scratch;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * Podmuster as the chart installs it, under its own ServiceAccount. As there is no kubelet, its
 * replicas are local processes, and its Service is an ExternalName that leads to them.
 */
public final class Installation {
  public static final String NAMESPACE = Chart.NAMESPACE;
  public static final String USER = "system:serviceaccount:" + NAMESPACE + ":podmuster";

  /**
   * The setting for gang pods that must get a node. Kubernetes 1.34 drops the native link, which
   * leaves a pod held; it stores coscheduling's label, and its scheduler ignores that.
   */
  public static final String STOCK_SCHEDULER_BINDS =
      "gang: {schedulers: {default-scheduler: coscheduling}}";

  private final Access admin;
  private final Api api;
  private final String host;
  private final ServiceProxy service;
  private final Identity identity = Identity.generate();
  private final Path tlsDir = identity.writeTo(Scratch.folder("tls"));
  private final Path settingsFile = Scratch.folder("settings").resolve("settings.yaml");
  private final List<Replica> replicas = new CopyOnWriteArrayList<>();
  private final Map<Replica, Link> links = new ConcurrentHashMap<>();
  private boolean linked;
  private Set<String> installed = Set.of();
  private @Nullable String values;
  private boolean issuesItsOwnCertificate;

  /** The host is this machine, as the API server knows it. */
  Installation(Access admin, String host) {
    this.host = host;
    service = new ServiceProxy(host);
    this.admin = admin;
    api = new Api(admin).in(NAMESPACE);
    api.apply(Scratch.read(Path.of("kubernetes", "namespace.yaml")));
  }

  /** Helm values that hold only these settings. */
  public static String valuesWith(String settings) {
    return settings.isBlank()
        ? ""
        : Json.object().set("settings", Fixtures.tree(settings)).toString();
  }

  /**
   * Leaves exactly one ready replica, installed with these Helm values. Costs nothing if that is so
   * already.
   */
  public void ensure(String wanted) {
    if (!wanted.equals(values) || replicas().size() != 1) {
      killAll();
      install(wanted);
      start();
    }
  }

  /**
   * Upgrades the manifests and the settings file, and leaves the replicas as they are. The
   * certificate is the harness's unless the values say {@code certificates: {mode: selfSigned}}.
   */
  public void install(String wanted) {
    ObjectNode tree = wanted.isBlank() ? Json.object() : Fixtures.tree(wanted);
    if (!tree.has("certificates")) {
      tree.putObject("certificates")
          .put("mode", "external")
          .put("caBundle", identity.certificate());
    }
    // A busy test machine must not turn a slow answer into a failed call.
    tree.withObjectProperty("webhooks").putIfAbsent("timeoutSeconds", tree.numberNode(30));
    install(Chart.render(tree.toString()));
    values = wanted;
  }

  /** Applies rendered manifests, and removes what the previous ones held besides. */
  public void install(List<JsonNode> manifests) {
    values = null;
    Set<String> paths = new LinkedHashSet<>();
    for (JsonNode manifest : manifests) {
      ObjectNode object = manifest.deepCopy();
      if (adapt(object)) {
        api.tryApply(object).succeeded();
        paths.add(api.pathOf(object));
      }
    }
    installed.stream().filter(path -> !paths.contains(path)).forEach(api::deletePath);
    installed = paths;
  }

  /**
   * Leaves no replica and no manifest, and waits until the API server has stopped calling the
   * webhooks. A test could otherwise take the earlier ones for those that it installs.
   */
  public void remove() {
    killAll();
    install(List.of());
    Await.until("the mutating webhooks to go", this::probe, Answer::ok);
    Await.until("the validating webhooks to go", this::probeValidation, Answer::ok);
  }

  /** Replaces the settings file under the running replicas, as an edit of the ConfigMap does. */
  public void writeSettings(String yaml) {
    values = null;
    Scratch.write(settingsFile, yaml);
  }

  /** Adds a replica, and waits until the API server reaches Podmuster. */
  public Replica start(String... flags) {
    Replica replica = launch(Map.of(), flags).awaitReady();
    Await.until(
        "the API server to reach Podmuster",
        this::probe,
        answer -> !answer.message().contains("failed calling webhook"));
    return replica;
  }

  /** Adds a replica without waiting. It gets no traffic before {@link Replica#awaitReady}. */
  public Replica launch(Map<String, String> environment, String... flags) {
    return launchAt(admin.url(), environment, flags);
  }

  /** The same, with another way to the API server. */
  public Replica launchAt(String url, Map<String, String> environment, String... flags) {
    if (flags.length > 0 || !environment.isEmpty()) {
      values = null;
    }
    List<String> all = new ArrayList<>(List.of(flags));
    all.add("--config=" + settingsFile);
    Link link = linked ? new Link(URI.create(admin.url()).getPort()) : null;
    Access access =
        new Access(link == null ? url : link.url(), admin.caPem(), api.token("podmuster"));
    all.add("--kubeconfig=" + access.writeKubeconfig());
    if (!issuesItsOwnCertificate) {
      all.add("--tls-dir=" + tlsDir);
    }
    Replica replica = new Replica(service, all, environment);
    replicas.add(replica);
    if (link != null) {
      links.put(replica, link);
    }
    return replica;
  }

  /**
   * Adds a replica that brings its own settings, credentials and certificate, as a container does.
   */
  public Replica launchProgram(List<String> program) {
    values = null;
    Replica replica = new Replica(service, program, List.of(), Map.of());
    replicas.add(replica);
    return replica;
  }

  /** Until {@link #killAll}, each new replica reaches the API server over a link of its own. */
  public void useLinks() {
    linked = true;
  }

  public Link linkOf(Replica replica) {
    return Objects.requireNonNull(links.get(replica), "the replica has no link");
  }

  /**
   * SIGKILL for every replica. The Lease goes too, so that the next one need not wait for it to
   * expire.
   */
  public void killAll() {
    replicas.forEach(Replica::kill);
    replicas.clear();
    links.values().forEach(Link::close);
    links.clear();
    linked = false;
    api.delete(Kinds.LEASE, "podmuster");
  }

  public Replica restart() {
    killAll();
    return start();
  }

  /** The live replicas, the oldest first. */
  public List<Replica> replicas() {
    replicas.stream().filter(replica -> !replica.process().isAlive()).forEach(Replica::kill);
    return replicas.stream().filter(replica -> replica.process().isAlive()).toList();
  }

  public Replica replica() {
    return replicas().get(0);
  }

  /** The loopback port that stands for the Service. */
  public int servicePort() {
    return service.port();
  }

  public Path tlsDir() {
    return tlsDir;
  }

  /** The PEM that the API server trusts for Podmuster. */
  public String caBundle() {
    String encoded =
        api.get(Kinds.VALIDATING_WEBHOOKS, "podmuster")
            .at("/webhooks/0/clientConfig/caBundle")
            .asText();
    return new String(Base64.getDecoder().decode(encoded), StandardCharsets.US_ASCII);
  }

  private Answer probe() {
    return api.in("default")
        .createNamespace()
        .dryRun(
            """
        apiVersion: v1
        kind: Pod
        metadata: {name: probe, labels: {podmuster.io/gang: existing, scheduling.x-k8s.io/pod-group: probe}}
        spec: {containers: [{name: main, image: probe}]}
        """);
  }

  private Answer probeValidation() {
    return api.in("default")
        .dryRun(
            """
        apiVersion: v1
        kind: Pod
        metadata: {name: probe}
        spec: {schedulerName: other, containers: [{name: main, image: probe}]}
        """);
  }

  /** Fits an object to a cluster without kubelets, and says whether it is to be applied. */
  private boolean adapt(ObjectNode object) {
    switch (object.path("kind").asText()) {
      case "Deployment" -> {
        issuesItsOwnCertificate =
            !object.at("/spec/template/spec/containers/0/args").toString().contains("--tls-dir");
        return false;
      }
      // A Job is one of Helm's hooks, which an installation does not run.
      case "Namespace", "Job" -> {
        return false;
      }
      case "ConfigMap" ->
          object
              .findValuesAsText("settings.yaml")
              .forEach(yaml -> Scratch.write(settingsFile, yaml));
      case "RoleBinding" -> api.in(object.at("/metadata/namespace").asText()).createNamespace();
      case "Service" ->
          object.putObject("spec").put("type", "ExternalName").put("externalName", host);
      case "MutatingWebhookConfiguration", "ValidatingWebhookConfiguration" ->
          object
              .findValues("service")
              .forEach(reference -> ((ObjectNode) reference).put("port", service.port()));
      default -> {}
    }
    return true;
  }
}
