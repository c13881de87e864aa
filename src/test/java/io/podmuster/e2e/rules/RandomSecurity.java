package io.podmuster.e2e.rules;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.podmuster.testing.Fixtures;
import java.util.Random;

/** Random pods that start from one which meets the restricted standard, and stray from it. */
final class RandomSecurity {
  private static final String STRICT =
      """
      metadata: {annotations: {}}
      spec:
        securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
        containers:
          - {name: a, image: x, securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}}
        initContainers:
          - {name: b, image: x, securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}}
      """;

  /**
   * Merge patches, by what they apply to. A "context" is a pod's or a container's securityContext.
   */
  private static final JsonNode EDITS =
      Fixtures.tree(
          """
          annotations:
            - {container.apparmor.security.beta.kubernetes.io/a: unconfined}
            - {container.apparmor.security.beta.kubernetes.io/a: localhost/own}
            - {seccomp.security.alpha.kubernetes.io/pod: unconfined}
          pod:
            - {hostNetwork: true}
            - {hostPID: true}
            - {hostIPC: true}
            - {hostIPC: false}
            - {hostUsers: false}
            - {securityContext: null}
            - {volumes: [{name: v, hostPath: {path: /a}}]}
            - {volumes: [{name: v, nfs: {server: a, path: /a}}]}
            - {volumes: [{name: v, emptyDir: {}}, {name: w}, {name: c, csi: {driver: a}}]}
            - {securityContext: {sysctls: [{name: kernel.msgmax, value: "1"}]}}
            - {securityContext: {sysctls: [{name: net.ipv4.tcp_syncookies, value: "1"}]}}
            - {securityContext: {sysctls: [{name: net.ipv4.ip_local_reserved_ports, value: "1"}]}}
            - {securityContext: {sysctls: [{name: net.ipv4.tcp_keepalive_time, value: "1"}]}}
            - {securityContext: {sysctls: [{name: net.ipv4.tcp_rmem, value: "1"}]}}
            - {securityContext: {sysctls: [{name: net.ipv4.tcp_notsent_lowat, value: "1"}]}}
            - {os: {name: windows}, securityContext: {seccompProfile: null}, containers: [{name: a, image: x}], initContainers: null}
            - {hostNetwork: true, securityContext: {windowsOptions: {hostProcess: true}}}
          container:
            - {securityContext: null}
            - {securityContext: {privileged: true, allowPrivilegeEscalation: null}}
            - {securityContext: {privileged: false}}
            - {securityContext: {allowPrivilegeEscalation: true}}
            - {securityContext: {capabilities: {drop: [NET_RAW]}}}
            - {securityContext: {capabilities: {add: [IPC_LOCK]}}}
            - {securityContext: {capabilities: {add: [CHOWN]}}}
            - {securityContext: {capabilities: {add: [NET_BIND_SERVICE]}}}
            - {securityContext: {procMount: Unmasked}}
            - {securityContext: {procMount: Default}}
            - {ports: [{containerPort: 80, hostPort: 80}]}
            - {ports: [{containerPort: 80, hostPort: 0}]}
            - {readinessProbe: {httpGet: {host: example.com, port: 80}}}
            - {livenessProbe: {tcpSocket: {port: 80}}}
            - {lifecycle: {preStop: {httpGet: {host: example.com, port: 80}}}}
          context:
            - {runAsNonRoot: null}
            - {runAsNonRoot: false}
            - {runAsNonRoot: true}
            - {runAsUser: 0}
            - {runAsUser: 1000}
            - {seccompProfile: null}
            - {seccompProfile: {type: Unconfined}}
            - {seccompProfile: {type: Localhost, localhostProfile: own}}
            - {appArmorProfile: {type: Unconfined}}
            - {appArmorProfile: {type: RuntimeDefault}}
            - {seLinuxOptions: {type: spc_t}}
            - {seLinuxOptions: {type: container_engine_t}}
            - {seLinuxOptions: {type: container_t, level: s0}}
            - {seLinuxOptions: {user: root}}
          """);

  private RandomSecurity() {}

  static ObjectNode template(Random random) {
    ObjectNode template = Fixtures.tree(STRICT);
    for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
      JsonNode spec = template.get("spec");
      JsonNode container =
          spec.at(
              random.nextInt(4) == 0 && spec.has("initContainers")
                  ? "/initContainers/0"
                  : "/containers/0");
      int choice = random.nextInt(16);
      if (choice == 0) {
        edit(template.at("/metadata/annotations"), "annotations", random);
      } else if (choice < 6) {
        edit(spec, "pod", random);
      } else if (choice < 11) {
        edit(container, "container", random);
      } else {
        edit(
            (random.nextBoolean() ? spec : container).withObjectProperty("securityContext"),
            "context",
            random);
      }
    }
    return template;
  }

  private static void edit(JsonNode target, String type, Random random) {
    merge((ObjectNode) target, EDITS.get(type).get(random.nextInt(EDITS.get(type).size())));
  }

  private static void merge(ObjectNode target, JsonNode patch) {
    patch.forEachEntry(
        (name, value) -> {
          if (value.isNull()) {
            target.remove(name);
          } else if (value.isObject()) {
            merge(target.withObjectProperty(name), value);
          } else {
            target.set(name, value.deepCopy());
          }
        });
  }
}
