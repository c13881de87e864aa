# What the server reviews for practice before it reports ready. None of it leaves the process.
- apiVersion: v1
  kind: Pod
  metadata:
    name: serve-0
    labels:
      leaderworkerset.sigs.k8s.io/name: serve
      leaderworkerset.sigs.k8s.io/template-revision-hash: 5d8f7c9b6
      leaderworkerset.sigs.k8s.io/worker-index: "0"
      podmuster.io/gang: replica
    annotations: {leaderworkerset.sigs.k8s.io/size: "4", leaderworkerset.sigs.k8s.io/exclusive-topology: rack}
    ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: serve, uid: 4f1c, controller: true}]
    managedFields: [{manager: kube-controller-manager, operation: Update, fieldsV1: {"f:spec": {"k:{\"name\":\"main\"}": {}}}}]
  spec:
    schedulerName: volcano
    hostname: serve-0
    subdomain: serve
    terminationGracePeriodSeconds: 30
    containers:
      - {name: main, image: server, env: [{name: MODEL, value: large}], resources: {limits: {nvidia.com/gpu: "8"}}}
  status: {}
- apiVersion: v1
  kind: Pod
  metadata:
    name: serve-0-2
    labels:
      leaderworkerset.sigs.k8s.io/name: serve
      leaderworkerset.sigs.k8s.io/template-revision-hash: 5d8f7c9b6
      leaderworkerset.sigs.k8s.io/group-index: "0"
      leaderworkerset.sigs.k8s.io/group-key: 0c5b1e0d6f8a4f0e9d3c2b1a09f8e7d6c5b4a392
    annotations: {leaderworkerset.sigs.k8s.io/size: "4", leaderworkerset.sigs.k8s.io/leader-name: serve-0}
    ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: serve-0, uid: 9a7e, controller: true}]
  spec:
    schedulerName: default-scheduler
    hostname: serve-0-2
    subdomain: serve
    initContainers: [{name: fetch, image: fetcher}]
    containers: [{name: main, image: server, ports: [{containerPort: 8000}]}]
- apiVersion: v1
  kind: Pod
  metadata:
    generateName: train-3-
    labels:
      batch.kubernetes.io/job-name: train
      batch.kubernetes.io/controller-uid: 77d2
      batch.kubernetes.io/job-completion-index: "3"
      podmuster.io/gang: workload
    annotations: {batch.kubernetes.io/job-completion-index: "3"}
    ownerReferences: [{apiVersion: batch/v1, kind: Job, name: train, uid: 77d2, controller: true}]
  spec:
    schedulerName: scheduler-plugins-scheduler
    containers: [{name: main, image: trainer}]
- apiVersion: leaderworkerset.x-k8s.io/v1
  kind: LeaderWorkerSet
  metadata: {name: serve, labels: {kueue.x-k8s.io/queue-name: gpus}}
  spec:
    replicas: 2
    leaderWorkerTemplate:
      size: 4
      workerTemplate:
        metadata: {labels: {podmuster.io/gang: replica}}
        spec:
          schedulerName: volcano
          resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}]
          volumes: [{name: scratch, emptyDir: {}}]
          containers:
            - name: main
              image: server
              volumeMounts: [{name: scratch, mountPath: /scratch}]
              resources: {requests: {cpu: 500m, memory: 8Gi}, claims: [{name: gpus}]}
- apiVersion: batch/v1
  kind: Job
  metadata: {name: train}
  spec:
    parallelism: 8
    completions: 8
    completionMode: Indexed
    template:
      metadata: {labels: {podmuster.io/gang: workload}}
      spec:
        schedulerName: scheduler-plugins-scheduler
        restartPolicy: Never
        containers: [{name: main, image: trainer, resources: {limits: {nvidia.com/gpu: 8}}}]
- apiVersion: trainer.kubeflow.org/v1alpha1
  kind: TrainJob
  metadata: {name: tune}
  spec:
    runtimeRef: {name: torch-distributed}
    trainer: {numNodes: 2, resourcesPerNode: {limits: {nvidia.com/gpu: 8}}}
