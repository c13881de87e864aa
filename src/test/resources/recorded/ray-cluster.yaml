# Written by `make interop RECORD=1`. Do not edit.
---
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: w
  uid: <RayCluster w>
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
  name: w-gpu-worker-a
  uid: <Pod w-gpu-worker-a>
  labels:
    app: w
    app.kubernetes.io/created-by: kuberay-operator
    app.kubernetes.io/name: kuberay
    podmuster.io/gang: workload
    ray.io/cluster: w
    ray.io/group: gpu
    ray.io/identifier: w-worker
    ray.io/is-ray-node: "yes"
    ray.io/node-type: worker
    ray.io/worker-group-replica-index: "0"
  ownerReferences:
  - apiVersion: ray.io/v1
    kind: RayCluster
    name: w
    uid: <RayCluster w>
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
  name: w-gpu-worker-b
  uid: <Pod w-gpu-worker-b>
  labels:
    app: w
    app.kubernetes.io/created-by: kuberay-operator
    app.kubernetes.io/name: kuberay
    podmuster.io/gang: workload
    ray.io/cluster: w
    ray.io/group: gpu
    ray.io/identifier: w-worker
    ray.io/is-ray-node: "yes"
    ray.io/node-type: worker
    ray.io/worker-group-replica-index: "1"
  ownerReferences:
  - apiVersion: ray.io/v1
    kind: RayCluster
    name: w
    uid: <RayCluster w>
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
  name: w-head-a
  uid: <Pod w-head-a>
  labels:
    app: w
    app.kubernetes.io/created-by: kuberay-operator
    app.kubernetes.io/name: kuberay
    podmuster.io/gang: workload
    ray.io/cluster: w
    ray.io/group: headgroup
    ray.io/identifier: w-head
    ray.io/is-ray-node: "yes"
    ray.io/node-type: head
  annotations:
    ray.io/ft-enabled: "false"
    ray.io/kuberay-version: nightly
    ray.io/upgrade-strategy-recreate-hash: HA7N95B57K51I6G22AS5RSM963CQCU24
  ownerReferences:
  - apiVersion: ray.io/v1
    kind: RayCluster
    name: w
    uid: <RayCluster w>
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
