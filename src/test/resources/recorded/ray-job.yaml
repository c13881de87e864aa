# Written by `make interop RECORD=1`. Do not edit.
---
apiVersion: ray.io/v1
kind: RayJob
metadata:
  name: w
  uid: <RayJob w>
spec:
  backoffLimit: 0
  entrypoint: train
  rayClusterSpec:
    headGroupSpec:
      template:
        metadata:
          labels:
            app: w
            podmuster.io/gang: workload
        spec:
          containers:
          - image: app
            name: main
            resources:
              requests:
                cpu: 10m
          schedulerName: scheduler-plugins-scheduler
    workerGroupSpecs:
    - groupName: gpu
      maxReplicas: 2147483647
      minReplicas: 0
      numOfHosts: 1
      priority: 0
      replicas: 2
      scaleStrategy: {}
      template:
        metadata:
          labels:
            app: w
            podmuster.io/gang: workload
        spec:
          containers:
          - image: app
            name: main
            resources:
              requests:
                cpu: 10m
          schedulerName: scheduler-plugins-scheduler
  submissionMode: K8sJobMode
  ttlSecondsAfterFinished: 0
---
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  labels:
    ray.io/job-submission-mode: K8sJobMode
    ray.io/originated-from-cr-name: w
    ray.io/originated-from-crd: RayJob
  name: w-a
  ownerReferences:
  - apiVersion: ray.io/v1
    blockOwnerDeletion: true
    controller: true
    kind: RayJob
    name: w
    uid: <RayJob w>
  uid: <RayCluster w-a>
spec:
  headGroupSpec:
    template:
      metadata:
        labels:
          app: w
          podmuster.io/gang: workload
      spec:
        containers:
        - image: app
          name: main
          resources:
            requests:
              cpu: 10m
        schedulerName: scheduler-plugins-scheduler
  workerGroupSpecs:
  - groupName: gpu
    maxReplicas: 2147483647
    minReplicas: 0
    numOfHosts: 1
    priority: 0
    replicas: 2
    scaleStrategy: {}
    template:
      metadata:
        labels:
          app: w
          podmuster.io/gang: workload
      spec:
        containers:
        - image: app
          name: main
          resources:
            requests:
              cpu: 10m
        schedulerName: scheduler-plugins-scheduler
---
apiVersion: v1
kind: Pod
metadata:
  name: w-a-gpu-worker-a
  uid: <Pod w-a-gpu-worker-a>
  labels:
    app: w
    app.kubernetes.io/created-by: kuberay-operator
    app.kubernetes.io/name: kuberay
    podmuster.io/gang: workload
    ray.io/cluster: w-a
    ray.io/group: gpu
    ray.io/identifier: w-a-worker
    ray.io/is-ray-node: "yes"
    ray.io/node-type: worker
    ray.io/worker-group-replica-index: "0"
  ownerReferences:
  - apiVersion: ray.io/v1
    kind: RayCluster
    name: w-a
    uid: <RayCluster w-a>
    controller: true
    blockOwnerDeletion: true
spec:
  initContainers:
  - name: wait-gcs-ready
    image: app
    resources:
      limits:
        cpu: 200m
        memory: 256Mi
      requests:
        cpu: 200m
        memory: 256Mi
  containers:
  - name: main
    image: app
    resources:
      requests:
        cpu: 10m
  restartPolicy: Always
  schedulerName: scheduler-plugins-scheduler
---
apiVersion: v1
kind: Pod
metadata:
  name: w-a-gpu-worker-b
  uid: <Pod w-a-gpu-worker-b>
  labels:
    app: w
    app.kubernetes.io/created-by: kuberay-operator
    app.kubernetes.io/name: kuberay
    podmuster.io/gang: workload
    ray.io/cluster: w-a
    ray.io/group: gpu
    ray.io/identifier: w-a-worker
    ray.io/is-ray-node: "yes"
    ray.io/node-type: worker
    ray.io/worker-group-replica-index: "1"
  ownerReferences:
  - apiVersion: ray.io/v1
    kind: RayCluster
    name: w-a
    uid: <RayCluster w-a>
    controller: true
    blockOwnerDeletion: true
spec:
  initContainers:
  - name: wait-gcs-ready
    image: app
    resources:
      limits:
        cpu: 200m
        memory: 256Mi
      requests:
        cpu: 200m
        memory: 256Mi
  containers:
  - name: main
    image: app
    resources:
      requests:
        cpu: 10m
  restartPolicy: Always
  schedulerName: scheduler-plugins-scheduler
---
apiVersion: v1
kind: Pod
metadata:
  name: w-a-head-a
  uid: <Pod w-a-head-a>
  labels:
    app: w
    app.kubernetes.io/created-by: kuberay-operator
    app.kubernetes.io/name: kuberay
    podmuster.io/gang: workload
    ray.io/cluster: w-a
    ray.io/group: headgroup
    ray.io/identifier: w-a-head
    ray.io/is-ray-node: "yes"
    ray.io/node-type: head
  annotations:
    ray.io/ft-enabled: "false"
    ray.io/kuberay-version: nightly
    ray.io/upgrade-strategy-recreate-hash: HA7N95B57K51I6G22AS5RSM963CQCU24
  ownerReferences:
  - apiVersion: ray.io/v1
    kind: RayCluster
    name: w-a
    uid: <RayCluster w-a>
    controller: true
    blockOwnerDeletion: true
spec:
  containers:
  - name: main
    image: app
    resources:
      requests:
        cpu: 10m
  restartPolicy: Always
  schedulerName: scheduler-plugins-scheduler
