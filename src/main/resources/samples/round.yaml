# One round of the training run; the warm-up uses its pods. ROUND stands for its number, and each pod is made for every INDEX from 0 to 7.
- apiVersion: batch/v1
  kind: Job
  metadata: {name: train-ROUND, uid: job-ROUND, labels: {kueue.x-k8s.io/queue-name: gpus}}
  spec:
    parallelism: 8
    completions: 8
    completionMode: Indexed
    template:
      metadata: {labels: {podmuster.io/gang: workload}}
      spec: &task
        schedulerName: scheduler-plugins-scheduler
        restartPolicy: Never
        terminationGracePeriodSeconds: 30
        enableServiceLinks: true
        securityContext: {}
        tolerations: &tolerations
          - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
          - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
        volumes: &volumes
          - {name: shm, emptyDir: {medium: Memory}}
          - name: kube-api-access
            projected: {defaultMode: 420, sources: [{serviceAccountToken: {expirationSeconds: 3607, path: token}}]}
        containers: &containers
          - name: main
            image: registry.example.org/trainer:1
            command: [sh, -c, "torchrun --nproc-per-node=8 \"train.py\"\n"]
            env: [{name: MODEL, value: large}, {name: POD, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: metadata.name}}}]
            ports: [{containerPort: 8000, protocol: TCP}]
            resources: {requests: {cpu: 500m, memory: 8Gi, nvidia.com/gpu: "8"}, limits: {nvidia.com/gpu: "8"}}
            volumeMounts: [{name: shm, mountPath: /dev/shm}, {name: kube-api-access, mountPath: /var/run/token, readOnly: true}]
- apiVersion: v1
  kind: Pod
  metadata:
    name: train-ROUND-INDEX
    labels:
      batch.kubernetes.io/job-name: train-ROUND
      batch.kubernetes.io/controller-uid: job-ROUND
      batch.kubernetes.io/job-completion-index: INDEX
      podmuster.io/gang: workload
    annotations: {batch.kubernetes.io/job-completion-index: INDEX}
    ownerReferences: [{apiVersion: batch/v1, kind: Job, name: train-ROUND, uid: job-ROUND, controller: true}]
    managedFields: &managed
      - manager: kube-controller-manager
        operation: Update
        fieldsV1: {"f:metadata": {"f:labels": {".": {}}}, "f:spec": {"f:containers": {"k:{\"name\":\"main\"}": {".": {}, "f:image": {}}}}}
  spec: *task
  status: {}
- apiVersion: leaderworkerset.x-k8s.io/v1
  kind: LeaderWorkerSet
  metadata: {name: serve-ROUND, uid: lws-ROUND}
  spec:
    replicas: 8
    leaderWorkerTemplate:
      size: 2
      workerTemplate:
        metadata: {labels: {podmuster.io/gang: replica}}
        spec: &server
          schedulerName: volcano
          subdomain: serve
          tolerations: *tolerations
          volumes: *volumes
          resourceClaims: [{name: nic, resourceClaimTemplateName: nic}]
          initContainers: [{name: probe, image: registry.example.org/probe:1, resources: {claims: [{name: nic}]}}]
          containers: *containers
- apiVersion: apps/v1
  kind: StatefulSet
  metadata:
    name: serve-ROUND
    uid: leaders-ROUND
    labels: {leaderworkerset.sigs.k8s.io/name: serve-ROUND}
    ownerReferences: [{apiVersion: leaderworkerset.x-k8s.io/v1, kind: LeaderWorkerSet, name: serve-ROUND, uid: lws-ROUND, controller: true}]
  spec:
    replicas: 8
    podManagementPolicy: Parallel
    selector: {matchLabels: {podmuster.io/gang: replica}}
    template: {metadata: {labels: {podmuster.io/gang: replica}}, spec: *server}
- apiVersion: v1
  kind: Pod
  metadata:
    name: serve-ROUND-INDEX
    labels:
      leaderworkerset.sigs.k8s.io/name: serve-ROUND
      leaderworkerset.sigs.k8s.io/template-revision-hash: 5d8f7c9b6
      leaderworkerset.sigs.k8s.io/worker-index: "0"
      podmuster.io/gang: replica
    annotations: {leaderworkerset.sigs.k8s.io/size: "2"}
    ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: serve-ROUND, uid: leaders-ROUND, controller: true}]
    managedFields: *managed
  spec: *server
  status: {}
- apiVersion: trainer.kubeflow.org/v1alpha1
  kind: TrainJob
  metadata: {name: tune-ROUND}
  spec:
    runtimeRef: {name: torch}
    trainer: {numNodes: 2, resourcesPerNode: {limits: {nvidia.com/gpu: 8}}}
