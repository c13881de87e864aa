# Written by 'make manifests' from kubernetes/chart. Edit the chart, not this file.
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: podmuster
  namespace: podmuster-system
  labels:
    app.kubernetes.io/name: podmuster
---
# What rules and owner chains read, and the Events that explain a wait.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: podmuster
  labels:
    app.kubernetes.io/name: podmuster
rules:
  - {verbs: [get, list, watch], apiGroups: [""], resources: ["limitranges","namespaces","nodes","persistentvolumeclaims","persistentvolumes","pods","resourcequotas","serviceaccounts"]}
  - {verbs: [get, list, watch], apiGroups: ["admissionregistration.k8s.io"], resources: ["mutatingadmissionpolicies","mutatingwebhookconfigurations"]}
  - {verbs: [get, list, watch], apiGroups: ["apps"], resources: ["daemonsets","deployments","replicasets","statefulsets"]}
  - {verbs: [get, list, watch], apiGroups: ["auto.gke.io"], resources: ["allowlistedworkloads"]}
  - {verbs: [get, list, watch], apiGroups: ["batch"], resources: ["cronjobs","jobs"]}
  - {verbs: [get, list, watch], apiGroups: ["batch.volcano.sh"], resources: ["jobs"]}
  - {verbs: [get, list, watch], apiGroups: ["cloud.google.com"], resources: ["computeclasses"]}
  - {verbs: [get, list, watch], apiGroups: ["disaggregatedset.x-k8s.io"], resources: ["disaggregatedsets"]}
  - {verbs: [get, list, watch], apiGroups: ["ensemble.flux-framework.org"], resources: ["ensembles"]}
  - {verbs: [get, list, watch], apiGroups: ["flux-framework.org"], resources: ["miniclusters"]}
  - {verbs: [get, list, watch], apiGroups: ["grove.io"], resources: ["podcliquesets"]}
  - {verbs: [get, list, watch], apiGroups: ["jobset.x-k8s.io"], resources: ["jobsets"]}
  - {verbs: [get, list, watch], apiGroups: ["kai.scheduler"], resources: ["topologies"]}
  - {verbs: [get, list, watch], apiGroups: ["karpenter.sh"], resources: ["nodepools"]}
  - {verbs: [get, list, watch], apiGroups: ["kubeflow.org"], resources: ["jaxjobs","mpijobs","paddlejobs","pytorchjobs","tfjobs","xgboostjobs"]}
  - {verbs: [get, list, watch], apiGroups: ["kueue.x-k8s.io"], resources: ["admissionchecks","clusterqueues","cohorts","localqueues","resourceflavors","topologies","workloadpriorityclasses"]}
  - {verbs: [get, list, watch], apiGroups: ["leaderworkerset.x-k8s.io"], resources: ["leaderworkersets"]}
  - {verbs: [get, list, watch], apiGroups: ["node.k8s.io"], resources: ["runtimeclasses"]}
  - {verbs: [get, list, watch], apiGroups: ["ray.io"], resources: ["rayclusters","raycronjobs","rayjobs","rayservices"]}
  - {verbs: [get, list, watch], apiGroups: ["resource.k8s.io"], resources: ["deviceclasses","resourceclaims","resourceclaimtemplates","resourceslices"]}
  - {verbs: [get, list, watch], apiGroups: ["resource.nvidia.com"], resources: ["computedomains"]}
  - {verbs: [get, list, watch], apiGroups: ["scheduling.k8s.io"], resources: ["podgroups","priorityclasses","workloads"]}
  - {verbs: [get, list, watch], apiGroups: ["scheduling.run.ai"], resources: ["podgroups","queues"]}
  - {verbs: [get, list, watch], apiGroups: ["scheduling.sigs.k8s.io"], resources: ["podgroups"]}
  - {verbs: [get, list, watch], apiGroups: ["scheduling.volcano.sh"], resources: ["podgroups","queues"]}
  - {verbs: [get, list, watch], apiGroups: ["scheduling.x-k8s.io"], resources: ["podgroups"]}
  - {verbs: [get, list, watch], apiGroups: ["serving.kserve.io"], resources: ["llminferenceservices"]}
  - {verbs: [get, list, watch], apiGroups: ["sparkoperator.k8s.io"], resources: ["sparkapplications"]}
  - {verbs: [get, list, watch], apiGroups: ["storage.k8s.io"], resources: ["csidrivers","storageclasses"]}
  - {verbs: [get, list, watch], apiGroups: ["topology.volcano.sh"], resources: ["hypernodes"]}
  - {verbs: [get, list, watch], apiGroups: ["trainer.kubeflow.org"], resources: ["clustertrainingruntimes","trainingruntimes","trainjobs"]}
  - {verbs: [get, list, watch], apiGroups: ["workload.codeflare.dev"], resources: ["appwrappers"]}
  - {verbs: [get, list, watch], apiGroups: ["workloads.x-k8s.io"], resources: ["rolebasedgroups"]}
  - {verbs: [get, list, watch], apiGroups: [""], resources: ["configmaps"], resourceNames: ["cluster-autoscaler-status"]}
  - {verbs: [create], apiGroups: [""], resources: [events]}
---
# The off switch: while this role is bound to the service account podmuster-off, the API server calls no webhook
# but those for offloaded pods. It grants nothing real.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: podmuster-off
  labels:
    app.kubernetes.io/name: podmuster
rules:
  - {verbs: [use], apiGroups: [podmuster.io], resources: [switches]}
---
# To make PodGroups and lift the gate.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: podmuster-gangs
  labels:
    app.kubernetes.io/name: podmuster
rules:
  - {verbs: [patch], apiGroups: [""], resources: [pods]}
  - {verbs: [create, patch, delete], apiGroups: ["scheduling.k8s.io"], resources: ["podgroups","workloads"]}
  - {verbs: [create, patch, delete], apiGroups: ["scheduling.volcano.sh"], resources: ["podgroups"]}
  - {verbs: [create, patch, delete], apiGroups: ["scheduling.x-k8s.io"], resources: ["podgroups"]}
  - {verbs: [create, patch, delete], apiGroups: ["scheduling.run.ai"], resources: ["podgroups"]}
---
# Trainer keeps each TrainJob's runtime in a ConfigMap, and RBAC cannot match names by suffix.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: podmuster-runtime-snapshots
  labels:
    app.kubernetes.io/name: podmuster
rules:
  - {verbs: [get], apiGroups: [""], resources: [configmaps]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: podmuster
  labels:
    app.kubernetes.io/name: podmuster
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: podmuster}
subjects:
  - {kind: ServiceAccount, name: podmuster, namespace: podmuster-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: podmuster-gangs
  labels:
    app.kubernetes.io/name: podmuster
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: podmuster-gangs}
subjects:
  - {kind: ServiceAccount, name: podmuster, namespace: podmuster-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: podmuster-runtime-snapshots
  labels:
    app.kubernetes.io/name: podmuster
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: podmuster-runtime-snapshots}
subjects:
  - {kind: ServiceAccount, name: podmuster, namespace: podmuster-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: podmuster
  namespace: podmuster-system
  labels:
    app.kubernetes.io/name: podmuster
# RBAC cannot limit create by name.
rules:
  - {verbs: [create], apiGroups: [coordination.k8s.io], resources: [leases]}
  - {verbs: [get, update], apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [podmuster]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: podmuster
  namespace: "podmuster-system"
  labels:
    app.kubernetes.io/name: podmuster
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: podmuster}
subjects:
  - {kind: ServiceAccount, name: podmuster, namespace: podmuster-system}
