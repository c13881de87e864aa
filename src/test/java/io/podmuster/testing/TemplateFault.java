package io.podmuster.testing;

import java.util.List;

/**
 * A pod template with one fault that Kubernetes refuses.
 *
 * @param field the path inside the template
 * @param message how the finding's message begins
 */
public record TemplateFault(String rule, String template, String field, String message) {
  private static final String MAIN = "spec.containers[0].";
  private static final String GPU = "resourceClaims: [{name: gpu, resourceClaimTemplateName: t}]";
  private static final String CACHE = "volumes: [{name: cache, emptyDir: {}}]";
  private static final String USES_GPU = "resources: {claims: [{name: gpu}]}";
  private static final String REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution";

  public static final List<TemplateFault> ALL =
      List.of(
          of(
              "dra.dangling-claim",
              "",
              USES_GPU,
              MAIN + "resources.claims[0].name",
              "Container \"main\" uses claim \"gpu\", which its pod does not declare"),
          of(
              "dra.dangling-claim",
              "initContainers: [{name: side, image: s, restartPolicy: Always, " + USES_GPU + "}]",
              "",
              "spec.initContainers[0].resources.claims[0].name",
              "Container \"side\" uses claim \"gpu\""),
          of(
              "dra.invalid-claim",
              "resourceClaims: [{resourceClaimTemplateName: t}]",
              "",
              "spec.resourceClaims[0].name",
              "A claim has no name"),
          of(
              "dra.invalid-claim",
              "resourceClaims: [{name: GPU, resourceClaimTemplateName: t}]",
              "resources: {claims: [{name: GPU}]}",
              "spec.resourceClaims[0].name",
              "\"GPU\" is no valid claim name"),
          of(
              "dra.invalid-claim",
              "resourceClaims: [{name: gpu, resourceClaimTemplateName: t}, {name: gpu, resourceClaimTemplateName: u}]",
              USES_GPU,
              "spec.resourceClaims[1].name",
              "The pod declares claim \"gpu\" twice"),
          of(
              "dra.invalid-claim",
              "resourceClaims: [{name: gpu}]",
              USES_GPU,
              "spec.resourceClaims[0]",
              "Claim \"gpu\" names neither"),
          of(
              "dra.invalid-claim",
              "resourceClaims: [{name: gpu, resourceClaimName: '', resourceClaimTemplateName: t}]",
              USES_GPU,
              "spec.resourceClaims[0]",
              "Claim \"gpu\" has both"),
          of(
              "dra.invalid-claim",
              "resourceClaims: [{name: gpu, resourceClaimTemplateName: other/t}]",
              USES_GPU,
              "spec.resourceClaims[0].resourceClaimTemplateName",
              "\"other/t\" is no valid name"),
          of(
              "dra.invalid-claim-use",
              "",
              "resources: {claims: [{request: a}]}",
              MAIN + "resources.claims[0]",
              "Container \"main\" uses a claim without naming it"),
          of(
              "dra.invalid-claim-use",
              GPU,
              "resources: {claims: [{name: gpu}, {name: gpu, request: a}]}",
              MAIN + "resources.claims[1]",
              "Container \"main\" uses the same devices"),
          of(
              "dra.invalid-claim-use",
              GPU,
              "resources: {claims: [{name: gpu, request: a}, {name: gpu}]}",
              MAIN + "resources.claims[1]",
              "Container \"main\" uses the same devices"),
          of(
              "dra.invalid-claim-use",
              GPU,
              "resources: {claims: [{name: gpu, request: a}, {name: gpu, request: a}]}",
              MAIN + "resources.claims[1]",
              "Container \"main\" uses the same devices"),
          of(
              "dra.invalid-claim-use",
              GPU,
              "resources: {claims: [{name: gpu, request: a/b}]}",
              MAIN + "resources.claims[0].request",
              "\"a/b\" is no valid request name"),
          of(
              "dra.invalid-claim-use",
              GPU + ", " + USES_GPU,
              USES_GPU,
              "spec.resources.claims",
              "The pod-level resources use claims"),
          of(
              "dra.invalid-claim-use",
              GPU + ", ephemeralContainers: [{name: e, image: e, " + USES_GPU + "}]",
              USES_GPU,
              "spec.ephemeralContainers[0].resources",
              "An ephemeral container uses claims"),
          new TemplateFault(
              "template.no-container",
              "{spec: {containers: []}}",
              "spec.containers",
              "The pod template has no container"),
          of(
              "template.missing-image",
              "initContainers: [{name: fetch}]",
              "",
              "spec.initContainers[0].image",
              "Container \"fetch\" has no image"),
          of(
              "template.missing-image",
              "initContainers: [{name: fetch, image: 'a '}]",
              "",
              "spec.initContainers[0].image",
              "Container \"fetch\" has white space"),
          of(
              "template.missing-volume",
              CACHE,
              "volumeMounts: [{name: cach, mountPath: /c}]",
              MAIN + "volumeMounts[0].name",
              "Container \"main\" mounts volume \"cach\""),
          of(
              "template.missing-volume",
              "",
              "volumeDevices: [{name: disk, devicePath: /d}]",
              MAIN + "volumeDevices[0].name",
              "Container \"main\" mounts volume \"disk\""),
          of(
              "template.invalid-volume",
              "volumes: [{name: v, emptyDir: {}, hostPath: {path: /a}}]",
              "",
              "spec.volumes[0].hostPath",
              "Volume \"v\" has more than one source (emptyDir, hostPath)"),
          of(
              "template.invalid-volume",
              "volumes: [{name: v, secret: {}}]",
              "",
              "spec.volumes[0].secret.secretName",
              "Volume \"v\" has no secret.secretName"),
          of(
              "template.invalid-volume",
              CACHE,
              "volumeMounts: [{name: cache}]",
              MAIN + "volumeMounts[0].mountPath",
              "Container \"main\" has a mount without a mountPath"),
          of(
              "template.invalid-volume",
              CACHE,
              "volumeMounts: [{name: cache, mountPath: /c}, {name: cache, mountPath: /c}]",
              MAIN + "volumeMounts[1].mountPath",
              "Container \"main\" has two mounts at /c"),
          of(
              "template.invalid-volume",
              CACHE,
              "volumeMounts: [{name: cache, mountPath: /c, subPath: a/../b}]",
              MAIN + "volumeMounts[0].subPath",
              "The subPath \"a/../b\" leads out"),
          of(
              "template.invalid-name",
              "volumes: [{name: my_data}]",
              "",
              "spec.volumes[0].name",
              "\"my_data\" is no valid volume name"),
          of(
              "template.invalid-name",
              "initContainers: [{image: a}]",
              "",
              "spec.initContainers[0].name",
              "A container has no name"),
          of(
              "template.invalid-name",
              "serviceAccountName: Trainer",
              "",
              "spec.serviceAccountName",
              "\"Trainer\" is no valid serviceAccountName"),
          of(
              "template.invalid-name",
              "schedulingGates: [{name: a b}]",
              "",
              "spec.schedulingGates[0].name",
              "\"a b\" is no valid scheduling gate name"),
          of(
              "template.duplicate-name",
              "initContainers: [{name: main, image: a}]",
              "",
              "spec.initContainers[0].name",
              "Two containers are named \"main\""),
          of(
              "template.duplicate-name",
              "volumes: [{name: a}, {name: a}]",
              "",
              "spec.volumes[1].name",
              "Two volumes are named \"a\""),
          of(
              "template.duplicate-name",
              "",
              "ports: [{name: a, containerPort: 1}, {name: a, containerPort: 2}]",
              MAIN + "ports[1].name",
              "Two ports are named \"a\""),
          metadata(
              "template.invalid-label",
              "labels: {model: a/b}",
              "metadata.labels[model]",
              "\"a/b\" is no valid label value"),
          metadata(
              "template.invalid-label",
              "annotations: {a/b/c: x}",
              "metadata.annotations[a/b/c]",
              "\"a/b/c\" is no valid annotation key"),
          of(
              "template.invalid-label",
              "nodeSelector: {gpu: A100 80GB}",
              "",
              "spec.nodeSelector[gpu]",
              "\"A100 80GB\" is no valid label value"),
          of(
              "template.invalid-resources",
              "",
              "resources: {requests: {memory: 1Gi}, limits: {memory: 1G}}",
              MAIN + "resources.requests[memory]",
              "Container \"main\" requests 1Gi of memory, which is above its limit of 1G"),
          of(
              "template.invalid-resources",
              "",
              "resources: {requests: {nvidia.com/gpu: 1}, limits: {nvidia.com/gpu: 2}}",
              MAIN + "resources.requests[nvidia.com/gpu]",
              "Container \"main\" requests 1 of nvidia.com/gpu, which differs from its limit of 2"),
          of(
              "template.invalid-resources",
              "",
              "resources: {limits: {nvidia.com/gpu: 500m}}",
              MAIN + "resources.limits[nvidia.com/gpu]",
              "nvidia.com/gpu comes only in whole numbers"),
          of(
              "template.invalid-resources",
              "",
              "resources: {limits: {gpu: 1}}",
              MAIN + "resources.limits[gpu]",
              "\"gpu\" is no resource"),
          of(
              "template.invalid-resources",
              "",
              "resources: {requests: {cpu: -1}}",
              MAIN + "resources.requests[cpu]",
              "The amount of cpu is negative"),
          of(
              "template.invalid-env",
              "",
              "env: [{name: A=1}]",
              MAIN + "env[0].name",
              "\"A=1\" is no valid name"),
          of(
              "template.invalid-env",
              "",
              "env: [{name: A, value: a, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]",
              MAIN + "env[0].valueFrom",
              "Variable A has both"),
          of(
              "template.invalid-env",
              "",
              "env: [{name: A, valueFrom: {}}]",
              MAIN + "env[0].valueFrom",
              "The valueFrom of variable A does not have exactly one source"),
          of(
              "template.invalid-port",
              "",
              "ports: [{containerPort: 70000}]",
              MAIN + "ports[0].containerPort",
              "There is no port 70000"),
          of(
              "template.invalid-port",
              "",
              "ports: [{name: prometheus-metrics, containerPort: 1}]",
              MAIN + "ports[0].name",
              "\"prometheus-metrics\" is no valid port name"),
          of(
              "template.invalid-port",
              "",
              "ports: [{protocol: tcp, containerPort: 1}]",
              MAIN + "ports[0].protocol",
              "\"tcp\" is no protocol"),
          of(
              "template.invalid-probe",
              "",
              "livenessProbe: {periodSeconds: 1}",
              MAIN + "livenessProbe",
              "Container \"main\" has a livenessProbe with 0 handlers"),
          of(
              "template.invalid-probe",
              "",
              "startupProbe: {grpc: {port: 1}, successThreshold: 2}",
              MAIN + "startupProbe.successThreshold",
              "A startupProbe has a successThreshold of 2"),
          of(
              "template.invalid-probe",
              "initContainers: [{name: a, image: a, readinessProbe: {grpc: {port: 1}}}]",
              "",
              "spec.initContainers[0].readinessProbe",
              "Container \"a\" is an init container"),
          of(
              "template.invalid-placement",
              "tolerations: [{key: a, operator: Exists, value: b}]",
              "",
              "spec.tolerations[0].value",
              "A toleration with operator Exists has a value"),
          of(
              "template.invalid-placement",
              "tolerations: [{effect: NoSchedule}]",
              "",
              "spec.tolerations[0].operator",
              "A toleration without a key"),
          of(
              "template.invalid-placement",
              "affinity: {podAntiAffinity: {" + REQUIRED + ": [{labelSelector: {}}]}}",
              "",
              "spec.affinity.podAntiAffinity." + REQUIRED + "[0].topologyKey",
              "A placement term has no topologyKey"),
          of(
              "template.invalid-placement",
              "affinity: {nodeAffinity: {"
                  + REQUIRED
                  + ": {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: In}]}]}}}",
              "",
              "spec.affinity.nodeAffinity."
                  + REQUIRED
                  + ".nodeSelectorTerms[0].matchExpressions[0].values",
              "Operator In has 0 values"),
          of(
              "template.invalid-policy",
              "",
              "imagePullPolicy: always",
              MAIN + "imagePullPolicy",
              "\"always\" is no such policy"),
          of(
              "template.wrong-type",
              "",
              "env: [{name: PORT, value: 8000}]",
              MAIN + "env[0].value",
              "The value must be a string, not 8000"),
          of(
              "template.wrong-type",
              "",
              "resources: {limits: {memory: 4GB}}",
              MAIN + "resources.limits[memory]",
              "The value must be a quantity such as 2, 500m or 4Gi, not \"4GB\""),
          of(
              "template.wrong-type",
              "",
              "ports: [{containerPort: 1099511627776}]",
              MAIN + "ports[0].containerPort",
              "The value must be a whole number that fits 32 bits"),
          of(
              "template.wrong-type",
              "resourceClaims: {name: gpu}",
              "",
              "spec.resourceClaims",
              "The value must be a list, not an object"),
          metadata(
              "template.wrong-type",
              "labels: {ready: true}",
              "metadata.labels[ready]",
              "The value must be a string, not true"));

  /** A template with one container, "main", and these members of its spec and of that container. */
  public static String template(String spec, String container) {
    return "{spec: {containers: [{name: main, image: app, " + container + "}], " + spec + "}}";
  }

  private static TemplateFault of(
      String rule, String spec, String container, String field, String message) {
    return new TemplateFault(rule, template(spec, container), field, message);
  }

  private static TemplateFault metadata(
      String rule, String metadata, String field, String message) {
    String template =
        "{metadata: {" + metadata + "}, spec: {containers: [{name: main, image: app}]}}";
    return new TemplateFault(rule, template, field, message);
  }

  @Override
  public String toString() {
    return message;
  }
}
