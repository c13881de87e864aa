apiVersion: v1
kind: Pod
metadata:
  name: serve-1
  labels: {leaderworkerset.sigs.k8s.io/name: serve, leaderworkerset.sigs.k8s.io/worker-index: "0", leaderworkerset.sigs.k8s.io/template-revision-hash: abc, podmuster.io/gang: replica}
  annotations:
    leaderworkerset.sigs.k8s.io/size: "4"
    leaderworkerset.sigs.k8s.io/exclusive-topology: rack
    leaderworkerset.sigs.k8s.io/subgroup-size: "2"
    leaderworkerset.sigs.k8s.io/subgroup-exclusive-topology: host
    leaderworkerset.sigs.k8s.io/subdomainPolicy: UniquePerReplica
  ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: serve, uid: u1, controller: true}]
spec:
  schedulerName: volcano
  subdomain: serve
  schedulingGates: [{name: example.org/other}]
  affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone}]}}
  initContainers: [{name: init}]
  containers: [{name: main, env: [{name: LWS_GROUP_SIZE, value: "9"}, {name: A, value: b}], resources: {limits: {google.com/tpu: 4}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: serve-1-3
  labels: {leaderworkerset.sigs.k8s.io/name: serve, leaderworkerset.sigs.k8s.io/group-index: "1", leaderworkerset.sigs.k8s.io/group-key: key, podmuster.io/gang: role}
  annotations: {leaderworkerset.sigs.k8s.io/size: "4", leaderworkerset.sigs.k8s.io/leader-name: serve-1, leaderworkerset.sigs.k8s.io/leader-requests-tpus: "true"}
  ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: serve-1, uid: u2, controller: true}]
spec: {subdomain: serve, containers: [{name: main, ports: [{containerPort: 80}], resources: {requests: {google.com/tpu: "4"}}}]}
---
apiVersion: v1
kind: Pod
metadata:
  generateName: serve-7d9-
  labels: {leaderworkerset.sigs.k8s.io/name: serve, leaderworkerset.sigs.k8s.io/worker-index: "0", podmuster.io/gang: replica}
  annotations: {leaderworkerset.sigs.k8s.io/size: "2", leaderworkerset.sigs.k8s.io/group-identity: Hash}
  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: serve-7d9, uid: u3, controller: true}]
spec: {schedulerName: scheduler-plugins-scheduler, containers: [{name: main}]}
---
apiVersion: v1
kind: Pod
metadata:
  generateName: train-workers-0-2-
  labels:
    batch.kubernetes.io/job-name: train-workers-0
    batch.kubernetes.io/job-completion-index: "2"
    jobset.sigs.k8s.io/jobset-name: train
    jobset.sigs.k8s.io/replicatedjob-name: workers
    jobset.sigs.k8s.io/job-index: "0"
    podmuster.io/gang: workload
  ownerReferences: [{apiVersion: batch/v1, kind: Job, name: train-workers-0, uid: u4, controller: true}]
spec: {containers: [{name: main}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: bare
  labels: {podmuster.io/gang: workload, podmuster.io/gang-name: ring, podmuster.io/offload: hpc}
  annotations: {podmuster.io/min-count: "3"}
spec: {schedulerName: volcano, containers: [{name: main, image: solver}]}
---
apiVersion: v1
kind: Pod
metadata: {name: guest, labels: {podmuster.io/gang: existing, scheduling.x-k8s.io/pod-group: theirs}}
spec: {schedulerName: scheduler-plugins-scheduler, containers: [{name: main}]}
