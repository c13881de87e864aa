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
  - groupName: slice
    labels:
      tier: tpu
    maxReplicas: 2147483647
    minReplicas: 0
    numOfHosts: 2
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
    ray.io/upgrade-strategy-recreate-hash: 9UCB062AGL8ISTPJEKSK91JK64FB24IV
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
---
apiVersion: v1
kind: Pod
metadata:
  name: w-slice-worker-a
  uid: <Pod w-slice-worker-a>
  labels:
    app: w
    app.kubernetes.io/created-by: kuberay-operator
    app.kubernetes.io/name: kuberay
    podmuster.io/gang: workload
    ray.io/cluster: w
    ray.io/group: slice
    ray.io/identifier: w-worker
    ray.io/is-ray-node: "yes"
    ray.io/node-type: worker
    ray.io/replica-host-index: "0"
    ray.io/worker-group-replica-index: "0"
    ray.io/worker-group-replica-name: slice-r0
    tier: tpu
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
  name: w-slice-worker-b
  uid: <Pod w-slice-worker-b>
  labels:
    app: w
    app.kubernetes.io/created-by: kuberay-operator
    app.kubernetes.io/name: kuberay
    podmuster.io/gang: workload
    ray.io/cluster: w
    ray.io/group: slice
    ray.io/identifier: w-worker
    ray.io/is-ray-node: "yes"
    ray.io/node-type: worker
    ray.io/replica-host-index: "1"
    ray.io/worker-group-replica-index: "0"
    ray.io/worker-group-replica-name: slice-r0
    tier: tpu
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
  name: w-slice-worker-c
  uid: <Pod w-slice-worker-c>
  labels:
    app: w
    app.kubernetes.io/created-by: kuberay-operator
    app.kubernetes.io/name: kuberay
    podmuster.io/gang: workload
    ray.io/cluster: w
    ray.io/group: slice
    ray.io/identifier: w-worker
    ray.io/is-ray-node: "yes"
    ray.io/node-type: worker
    ray.io/replica-host-index: "0"
    ray.io/worker-group-replica-index: "1"
    ray.io/worker-group-replica-name: slice-r1
    tier: tpu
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
  name: w-slice-worker-d
  uid: <Pod w-slice-worker-d>
  labels:
    app: w
    app.kubernetes.io/created-by: kuberay-operator
    app.kubernetes.io/name: kuberay
    podmuster.io/gang: workload
    ray.io/cluster: w
    ray.io/group: slice
    ray.io/identifier: w-worker
    ray.io/is-ray-node: "yes"
    ray.io/node-type: worker
    ray.io/replica-host-index: "1"
    ray.io/worker-group-replica-index: "1"
    ray.io/worker-group-replica-name: slice-r1
    tier: tpu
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
