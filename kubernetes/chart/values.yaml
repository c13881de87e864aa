# enforce: stamp, hold and refuse everywhere.
# observe: warnings only, no mutating webhook and no right to write pods, except in enforcedNamespaces.
profile: enforce
enforcedNamespaces: []

# Nothing in these namespaces, kube-system or Podmuster's own is sent to Podmuster.
# List those of the network plugin, DNS and anything else that Podmuster needs in order to start.
excludedNamespaces: []

# The settings file (docs/settings.md). Webhook entries and rights follow from it.
settings: {}

# The gang APIs whose PodGroups Podmuster may write.
providers: [kubernetes, volcano, coscheduling, kai]

# Grants get on ConfigMaps wherever Podmuster enforces, to read the runtime snapshot that an existing TrainJob runs from.
# Without it, a fault in an edit of a TrainJob that depends on the runtime is only a warning.
readRuntimeSnapshots: true

webhooks:
  timeoutSeconds: 3
  # Also send Jobs, Deployments, StatefulSets and pods that have no gang, queue or claim, if they have several pods or ask for devices.
  ordinaryWorkloads: true
  failurePolicy:
    gangPods: Fail
    # Empty means Ignore, or Fail when settings.lws.standIn is on.
    lws: ""
    defaults: Ignore
    workloads: Ignore
    offloadedPods: Fail

certificates:
  # selfSigned: Podmuster issues its own and writes caBundle.
  # certManager: cert-manager does both.
  # external: you supply the Secret and caBundle.
  mode: selfSigned
  # The kubernetes.io/tls Secret of the last two modes.
  secretName: podmuster-tls
  # external: the PEM of the CA.
  caBundle: ""
  # certManager: an issuer of your own; empty makes a private CA.
  issuerRef: {}

# ValidatingAdmissionPolicies that confine Podmuster's writes to its own gates, keys and caBundle.
confinement:
  enabled: true
  # Labels, annotations and finalizers that other webhooks write on every update of a pod, Podmuster's included.
  extraKeyPrefixes: []

image:
  repository: podmuster
  # Empty means the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

replicas: 2
priorityClassName: system-cluster-critical
resources:
  requests: {cpu: 250m, memory: 512Mi}
  limits: {memory: 512Mi}
nodeSelector: {}
tolerations: []
podAnnotations: {}
extraArgs: []
extraEnv: []
extraVolumes: []
extraVolumeMounts: []

networkPolicy:
  enabled: false
  # NetworkPolicy peers. An empty list admits every source to that port.
  webhookFrom: []
  metricsFrom: []

monitoring:
  serviceMonitor: false
  prometheusRule: false
  # A ConfigMap for Grafana's dashboard sidecar.
  dashboard: false
  labels: {}
