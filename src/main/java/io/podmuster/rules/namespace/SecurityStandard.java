package io.podmuster.rules.namespace;

import io.podmuster.json.Field;
import io.podmuster.kube.Lists;
import io.podmuster.kube.Pods;
import io.podmuster.rules.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What a Pod Security Standard objects to in one pod. It follows the checks of
 * kubernetes/pod-security-admission, policy/, up to Kubernetes 1.37.
 */
final class SecurityStandard {
  /** The version of a namespace that pins none. Each check then has its most lenient form. */
  static final int LATEST = Integer.MAX_VALUE;

  private static final Set<String> DEFAULT_CAPABILITIES =
      Set.of(
          "AUDIT_WRITE",
          "CHOWN",
          "DAC_OVERRIDE",
          "FOWNER",
          "FSETID",
          "KILL",
          "MKNOD",
          "NET_BIND_SERVICE",
          "SETFCAP",
          "SETGID",
          "SETPCAP",
          "SETUID",
          "SYS_CHROOT");

  /** Each with the first minor version that allows it. */
  private static final Map<String, Integer> SAFE_SYSCTLS =
      Map.ofEntries(
          Map.entry("kernel.shm_rmid_forced", 0),
          Map.entry("net.ipv4.ip_local_port_range", 0),
          Map.entry("net.ipv4.tcp_syncookies", 0),
          Map.entry("net.ipv4.ping_group_range", 0),
          Map.entry("net.ipv4.ip_unprivileged_port_start", 0),
          Map.entry("net.ipv4.ip_local_reserved_ports", 27),
          Map.entry("net.ipv4.tcp_keepalive_time", 29),
          Map.entry("net.ipv4.tcp_fin_timeout", 29),
          Map.entry("net.ipv4.tcp_keepalive_intvl", 29),
          Map.entry("net.ipv4.tcp_keepalive_probes", 29),
          Map.entry("net.ipv4.tcp_rmem", 32),
          Map.entry("net.ipv4.tcp_wmem", 32),
          Map.entry("net.ipv4.tcp_slow_start_after_idle", 37),
          Map.entry("net.ipv4.tcp_notsent_lowat", 37));

  private static final Map<String, Integer> SELINUX_TYPES =
      Map.of(
          "",
          0,
          "container_t",
          0,
          "container_init_t",
          0,
          "container_kvm_t",
          0,
          "container_engine_t",
          31);

  private static final List<String> RESTRICTED_VOLUMES =
      List.of(
          "awsElasticBlockStore",
          "azureDisk",
          "azureFile",
          "cephfs",
          "cinder",
          "fc",
          "flexVolume",
          "flocker",
          "gcePersistentDisk",
          "gitRepo",
          "glusterfs",
          "iscsi",
          "nfs",
          "photonPersistentDisk",
          "portworxVolume",
          "quobyte",
          "rbd",
          "scaleIO",
          "storageos",
          "vsphereVolume");

  private static final String APP_ARMOR_ANNOTATION =
      "container.apparmor.security.beta.kubernetes.io/";

  /**
   * @param what a noun phrase
   * @param isLacking whether the standard requires it, rather than forbids it
   */
  record Objection(Field at, String what, boolean isLacking) {}

  private final FuturePod pod;
  private final boolean restricted;
  private final int version;
  private final Field podContext;
  private final List<Objection> objections = new ArrayList<>();

  private SecurityStandard(FuturePod pod, boolean restricted, int version) {
    this.pod = pod;
    this.restricted = restricted;
    this.version = version;
    this.podContext = pod.spec().get("securityContext");
  }

  /**
   * @param version the minor version of Kubernetes whose standard is enforced
   * @param checksProbeHosts whether the API server is known to have that check, which came with
   *     1.34
   */
  static List<Objection> objections(
      FuturePod pod, boolean restricted, int version, boolean checksProbeHosts) {
    SecurityStandard standard = new SecurityStandard(pod, restricted, version);
    standard.checkPod();
    for (Field container : Pods.containers(pod.template())) {
      standard.checkContainer(container);
      if (checksProbeHosts) {
        standard.checkProbeHosts(container);
      }
      if (restricted) {
        standard.checkRequired(container);
      }
    }
    return standard.objections;
  }

  private void checkPod() {
    for (String namespace : List.of("hostNetwork", "hostPID", "hostIPC")) {
      forbidIf(pod.spec().get(namespace).isTrue(), pod.spec().get(namespace), namespace);
    }
    for (Field volume : pod.volumes()) {
      forbidIf(volume.get("hostPath").isPresent(), volume.get("hostPath"), "hostPath volumes");
      if (restricted) {
        Values.setAmong(volume, RESTRICTED_VOLUMES)
            .forEach(type -> forbidIf(true, volume.get(type), type + " volumes"));
      }
    }
    for (Field sysctl : podContext.get("sysctls").items()) {
      Field name = sysctl.get("name");
      forbidIf(!allows(SAFE_SYSCTLS, name.text()), name, "the sysctl " + name.text());
    }
    pod.template()
        .get("metadata", "annotations")
        .entries()
        .forEach(
            (key, value) -> {
              if (key.startsWith(APP_ARMOR_ANNOTATION)) {
                String profile = value.textOr("runtime/default");
                forbidIf(
                    !profile.equals("runtime/default") && !profile.startsWith("localhost/"),
                    value,
                    "the AppArmor profile " + profile);
              }
            });
    checkContext(podContext);
  }

  private void checkContainer(Field container) {
    Field context = container.get("securityContext");
    forbidIf(
        context.get("privileged").isTrue(), context.get("privileged"), "privileged containers");
    for (Field added : context.get("capabilities", "add").items()) {
      forbidIf(
          dropsCapabilities()
              ? !added.is("NET_BIND_SERVICE")
              : !DEFAULT_CAPABILITIES.contains(added.text()),
          added,
          "the capability " + added.text());
    }
    for (Field port : container.get("ports").items()) {
      forbidIf(port.get("hostPort").numberOr(0) != 0, port.get("hostPort"), "host ports");
    }
    Field procMount = context.get("procMount");
    forbidIf(
        !procMount.textOr("Default").equals("Default")
            && (restricted || !isSparedAsUserNamespace()),
        procMount,
        "procMount " + procMount.text());
    checkContext(context);
  }

  /** The settings that a pod and its containers both have. */
  private void checkContext(Field context) {
    if (context.isAbsent()) {
      return;
    }
    Field hostProcess = context.get("windowsOptions", "hostProcess");
    forbidIf(hostProcess.isTrue(), hostProcess, "host processes");
    Field appArmor = context.get("appArmorProfile", "type");
    forbidIf(appArmor.is("Unconfined"), appArmor, "the AppArmor profile Unconfined");
    Field seccomp = context.get("seccompProfile", "type");
    forbidIf(
        version >= 19 && seccomp.is("Unconfined") && !(restricted && isSparedAsWindows()),
        seccomp,
        "the seccomp profile Unconfined");
    Field seLinux = context.get("seLinuxOptions");
    Field type = seLinux.get("type");
    forbidIf(!allows(SELINUX_TYPES, type.text()), type, "the SELinux type " + type.text());
    for (String member : List.of("user", "role")) {
      forbidIf(!seLinux.get(member).text().isEmpty(), seLinux.get(member), "an SELinux " + member);
    }
    if (restricted && !isSparedAsUserNamespace()) {
      Field user = context.get("runAsUser");
      forbidIf(version >= 23 && user.numberOr(1) == 0, user, "runAsUser 0");
      forbidIf(
          isFalse(context.get("runAsNonRoot")), context.get("runAsNonRoot"), "runAsNonRoot: false");
    }
  }

  private void checkProbeHosts(Field container) {
    for (Field handler :
        List.of(
            container.get("livenessProbe"),
            container.get("readinessProbe"),
            container.get("startupProbe"),
            container.get("lifecycle", "postStart"),
            container.get("lifecycle", "preStop"))) {
      Field host = handler.get("httpGet", "host").or(handler.get("tcpSocket", "host"));
      forbidIf(!host.text().isEmpty(), host, "a host in a probe or hook");
    }
  }

  private void checkRequired(Field container) {
    Field context = container.get("securityContext");
    Field escalation = context.get("allowPrivilegeEscalation");
    requireIf(
        version >= 8 && !isSparedAsWindows() && !isFalse(escalation),
        escalation,
        "allowPrivilegeEscalation: false");
    Field dropped = context.get("capabilities", "drop");
    requireIf(
        dropsCapabilities() && !Lists.any(dropped.items(), each -> each.is("ALL")),
        dropped,
        "capabilities.drop: [ALL]");
    requireIf(
        !isSparedAsUserNamespace()
            && context.get("runAsNonRoot").or(podContext.get("runAsNonRoot")).isAbsent(),
        context.get("runAsNonRoot"),
        "runAsNonRoot: true");
    requireIf(
        version >= 19
            && !isSparedAsWindows()
            && context.get("seccompProfile").or(podContext.get("seccompProfile")).isAbsent(),
        context.get("seccompProfile"),
        "seccompProfile.type: RuntimeDefault");
  }

  private boolean dropsCapabilities() {
    return restricted && version >= 22 && !isSparedAsWindows();
  }

  private boolean isSparedAsWindows() {
    return version >= 25 && pod.spec().get("os", "name").is("windows");
  }

  private boolean isSparedAsUserNamespace() {
    return version >= 35 && isFalse(pod.spec().get("hostUsers"));
  }

  private boolean allows(Map<String, Integer> since, String name) {
    Integer first = since.get(name);
    return first != null && first <= version;
  }

  private static boolean isFalse(Field flag) {
    return flag.node().isBoolean() && !flag.isTrue();
  }

  private void forbidIf(boolean present, Field at, String what) {
    if (present) {
      objections.add(new Objection(at, what, false));
    }
  }

  private void requireIf(boolean lacking, Field at, String what) {
    if (lacking) {
      objections.add(new Objection(at, what, true));
    }
  }
}
