package io.podmuster.e2e.harness;

import io.podmuster.kube.Kinds;
import io.podmuster.testing.Command;
import io.podmuster.testing.Daemon;
import io.podmuster.testing.Identity;
import io.podmuster.testing.Scratch;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Real etcd, kube-apiserver, kube-controller-manager and kube-scheduler on loopback, with Nodes but
 * no kubelet.
 */
public final class ControlPlane {
  public static final List<String> NODES = List.of("node-1", "node-2", "node-3");

  private static final String CONTROLLERS =
      "deployment,replicaset,statefulset,job,cronjob,garbagecollector,podgc,namespace,serviceaccount,root-ca-cert-publisher,resource-claim-controller";
  // These live for minutes, so memory is cheaper than collecting it.
  public static final Map<String, String> GO =
      Map.of("GOGC", System.getenv().getOrDefault("GOGC", "400"));

  private final Path folder = Scratch.folder("control-plane");
  private final String etcdUrl = "http://127.0.0.1:" + Scratch.freePort();
  private final int port = Scratch.freePort();
  private final Identity certificateUser = Identity.generate();
  private final Access access;
  private final Api api;
  private final List<String> admissionFlags;
  private Daemon apiServer;
  private boolean hasExtraFlags;

  /** With a stand-in CRD for every foreign kind. */
  static ControlPlane withStandIns() {
    return new ControlPlane(
        List.of(
            // Without its built-in version, scheduling.k8s.io is free for the stand-in CRDs.
            "--runtime-config=scheduling.k8s.io/v1=false",
            "--disable-admission-plugins=TaintNodesByCondition,Priority"),
        CONTROLLERS,
        api -> new Crds(api).install(Crds.kinds()));
  }

  /** With PriorityClasses, and only the foreign kinds that the caller installs. */
  static ControlPlane withRealKinds(Consumer<Api> installKinds) {
    return new ControlPlane(
        List.of("--disable-admission-plugins=TaintNodesByCondition"),
        CONTROLLERS + ",resourcequota",
        installKinds);
  }

  private ControlPlane(
      List<String> admissionFlags, String controllerNames, Consumer<Api> installKinds) {
    this.admissionFlags = admissionFlags;
    String peerUrl = "http://127.0.0.1:" + Scratch.freePort();
    start(
        "etcd",
        "--data-dir=" + folder.resolve("etcd"),
        "--listen-client-urls=" + etcdUrl,
        "--advertise-client-urls=" + etcdUrl,
        "--listen-peer-urls=" + peerUrl,
        "--initial-advertise-peer-urls=" + peerUrl,
        "--initial-cluster=default=" + peerUrl,
        "--unsafe-no-fsync",
        "--logger=zap",
        "--log-level=error");
    Identity identity = Identity.generate();
    identity.writeTo(folder);
    access =
        new Access(
            "https://127.0.0.1:" + port, identity.certificate(), UUID.randomUUID().toString());
    Access controllers = access.withToken(UUID.randomUUID().toString());
    Scratch.write(
        folder.resolve("tokens.csv"),
        "%s,admin,admin,system:masters\n%s,system:kube-controller-manager,controllers,system:masters\n"
            .formatted(access.token(), controllers.token()));
    api = new Api(access);
    startApiServer();

    // The garbage collector looks for new kinds only every 30 seconds, so they come first.
    installKinds.accept(api);
    addNodes(api);
    start(
        "kube-controller-manager",
        "--kubeconfig=" + controllers.writeKubeconfig(),
        "--controllers=" + controllerNames,
        "--root-ca-file=" + folder.resolve("tls.crt"),
        "--leader-elect=false",
        "--secure-port=0",
        "--kube-api-qps=1000",
        "--kube-api-burst=2000");
    start(
        "kube-scheduler",
        "--kubeconfig=" + access.writeKubeconfig(),
        "--leader-elect=false",
        "--secure-port=0",
        "--kube-api-qps=1000",
        "--kube-api-burst=2000");
  }

  public Access access() {
    return access;
  }

  /** The one client certificate that the API server accepts. Its user has no rights of its own. */
  public Identity certificateUser() {
    return certificateUser;
  }

  public String etcdUrl() {
    return etcdUrl;
  }

  public void stopApiServer() {
    apiServer.kill();
  }

  /** The extra flags last until the next start. */
  public void restartApiServer(String... extraFlags) {
    stopApiServer();
    startApiServer(extraFlags);
  }

  /** Leaves the API server running with its usual flags. Costs nothing if that is so already. */
  public void restoreApiServer() {
    if (hasExtraFlags || !apiServer.isAlive()) {
      restartApiServer();
    }
  }

  public void startApiServer(String... extraFlags) {
    hasExtraFlags = extraFlags.length > 0;
    Path certificate = folder.resolve("tls.crt");
    Path key = folder.resolve("tls.key");
    Stream<String> flags =
        Stream.of(
            "--etcd-servers=" + etcdUrl,
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            "--secure-port=" + port,
            "--tls-cert-file=" + certificate,
            "--tls-private-key-file=" + key,
            "--token-auth-file=" + folder.resolve("tokens.csv"),
            "--client-ca-file="
                + Scratch.write(folder.resolve("client-ca.crt"), certificateUser.certificate()),
            "--authorization-mode=RBAC",
            "--service-account-issuer=https://kubernetes.default.svc",
            "--service-account-key-file=" + certificate,
            "--service-account-signing-key-file=" + key,
            "--service-cluster-ip-range=10.96.0.0/16",
            "--endpoint-reconciler-type=none",
            "--allow-privileged=true",
            "--enable-priority-and-fairness=false");
    apiServer =
        start(
            "kube-apiserver",
            Stream.of(flags, admissionFlags.stream(), Stream.of(extraFlags))
                .flatMap(each -> each)
                .toArray(String[]::new));
    apiServer.await("a ready API server", () -> api.request("GET", "/readyz").ok());
  }

  static void addNodes(Api api) {
    NODES.stream()
        .filter(name -> !api.exists(Kinds.NODE, name))
        .forEach(name -> addNode(api, name, "default", "nvidia.com/gpu"));
  }

  /** A ready Node with 8 of this resource. */
  public static void addNode(Api api, String name, String pool, String gpu) {
    api.create(
        """
        apiVersion: v1
        kind: Node
        metadata: {name: %s, labels: {kubernetes.io/hostname: %s, kubernetes.io/os: linux, pool: %s}}
        status:
          capacity: {cpu: "64", ephemeral-storage: 1Ti, memory: 512Gi, pods: "5000", %s: "8"}
          conditions: [{type: Ready, status: "True"}]
        """
            .formatted(name, name, pool, gpu));
  }

  private static Daemon start(String program, String... flags) {
    return new Daemon(
        program, Stream.concat(Stream.of(Command.tool(program)), Stream.of(flags)).toList(), GO);
  }
}
