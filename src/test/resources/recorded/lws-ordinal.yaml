# Written by `make interop RECORD=1`. Do not edit.
---
apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata:
  name: w
  uid: <LeaderWorkerSet w>
spec:
  leaderWorkerTemplate:
    restartPolicy: RecreateGroupOnPodRestart
    size: 3
    workerTemplate:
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
  networkConfig:
    subdomainPolicy: Shared
  replicas: 2
  rolloutStrategy:
    rollingUpdateConfiguration:
      maxSurge: 0
      maxUnavailable: 1
      partition: 0
    type: RollingUpdate
  startupPolicy: LeaderCreated
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: w
  uid: <StatefulSet w>
  labels:
    leaderworkerset.sigs.k8s.io/name: w
    leaderworkerset.sigs.k8s.io/template-revision-hash: rev1
  annotations:
    leaderworkerset.sigs.k8s.io/replicas: "2"
  ownerReferences:
  - apiVersion: leaderworkerset.x-k8s.io/v1
    kind: LeaderWorkerSet
    name: w
    uid: <LeaderWorkerSet w>
    controller: true
    blockOwnerDeletion: true
spec:
  replicas: 2
  selector:
    matchLabels:
      leaderworkerset.sigs.k8s.io/name: w
      leaderworkerset.sigs.k8s.io/worker-index: "0"
  template:
    metadata:
      labels:
        app: w
        leaderworkerset.sigs.k8s.io/name: w
        leaderworkerset.sigs.k8s.io/template-revision-hash: rev1
        leaderworkerset.sigs.k8s.io/worker-index: "0"
        podmuster.io/gang: workload
      annotations:
        leaderworkerset.sigs.k8s.io/size: "3"
    spec:
      containers:
      - name: main
        image: app
        resources:
          requests:
            cpu: 10m
      restartPolicy: Always
      schedulerName: scheduler-plugins-scheduler
  serviceName: w
  podManagementPolicy: Parallel
  updateStrategy:
    type: RollingUpdate
    rollingUpdate:
      partition: 0
  revisionHistoryLimit: 10
  persistentVolumeClaimRetentionPolicy:
    whenDeleted: Retain
    whenScaled: Retain
---
apiVersion: v1
kind: Pod
metadata:
  name: w-0
  uid: <Pod w-0>
  labels:
    app: w
    apps.kubernetes.io/pod-index: "0"
    controller-revision-hash: w-rev1
    leaderworkerset.sigs.k8s.io/group-index: "0"
    leaderworkerset.sigs.k8s.io/group-key: 23413d5f694d6f9c95e0f19ef2ed7a7db432fbb1
    leaderworkerset.sigs.k8s.io/name: w
    leaderworkerset.sigs.k8s.io/template-revision-hash: rev1
    leaderworkerset.sigs.k8s.io/worker-index: "0"
    podmuster.io/gang: workload
    statefulset.kubernetes.io/pod-name: w-0
  annotations:
    leaderworkerset.sigs.k8s.io/size: "3"
  ownerReferences:
  - apiVersion: apps/v1
    kind: StatefulSet
    name: w
    uid: <StatefulSet w>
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
  hostname: w-0
  subdomain: w
  schedulerName: scheduler-plugins-scheduler
---
apiVersion: v1
kind: Pod
metadata:
  name: w-1
  uid: <Pod w-1>
  labels:
    app: w
    apps.kubernetes.io/pod-index: "1"
    controller-revision-hash: w-rev1
    leaderworkerset.sigs.k8s.io/group-index: "1"
    leaderworkerset.sigs.k8s.io/group-key: f5e0417de6bccb5438f3a11ea3d5e478351cf308
    leaderworkerset.sigs.k8s.io/name: w
    leaderworkerset.sigs.k8s.io/template-revision-hash: rev1
    leaderworkerset.sigs.k8s.io/worker-index: "0"
    podmuster.io/gang: workload
    statefulset.kubernetes.io/pod-name: w-1
  annotations:
    leaderworkerset.sigs.k8s.io/size: "3"
  ownerReferences:
  - apiVersion: apps/v1
    kind: StatefulSet
    name: w
    uid: <StatefulSet w>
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
  hostname: w-1
  subdomain: w
  schedulerName: scheduler-plugins-scheduler
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: w-0
  uid: <StatefulSet w-0>
  labels:
    leaderworkerset.sigs.k8s.io/group-index: "0"
    leaderworkerset.sigs.k8s.io/group-key: 23413d5f694d6f9c95e0f19ef2ed7a7db432fbb1
    leaderworkerset.sigs.k8s.io/name: w
    leaderworkerset.sigs.k8s.io/template-revision-hash: rev1
  ownerReferences:
  - apiVersion: v1
    kind: Pod
    name: w-0
    uid: <Pod w-0>
    controller: true
    blockOwnerDeletion: true
spec:
  replicas: 2
  selector:
    matchLabels:
      leaderworkerset.sigs.k8s.io/group-index: "0"
      leaderworkerset.sigs.k8s.io/group-key: 23413d5f694d6f9c95e0f19ef2ed7a7db432fbb1
      leaderworkerset.sigs.k8s.io/name: w
  template:
    metadata:
      labels:
        app: w
        leaderworkerset.sigs.k8s.io/group-index: "0"
        leaderworkerset.sigs.k8s.io/group-key: 23413d5f694d6f9c95e0f19ef2ed7a7db432fbb1
        leaderworkerset.sigs.k8s.io/name: w
        leaderworkerset.sigs.k8s.io/template-revision-hash: rev1
        podmuster.io/gang: workload
      annotations:
        leaderworkerset.sigs.k8s.io/leader-name: w-0
        leaderworkerset.sigs.k8s.io/size: "3"
    spec:
      containers:
      - name: main
        image: app
        resources:
          requests:
            cpu: 10m
      restartPolicy: Always
      schedulerName: scheduler-plugins-scheduler
  serviceName: w
  podManagementPolicy: Parallel
  updateStrategy:
    type: RollingUpdate
    rollingUpdate:
      partition: 0
  revisionHistoryLimit: 10
  persistentVolumeClaimRetentionPolicy:
    whenDeleted: Retain
    whenScaled: Retain
  ordinals:
    start: 1
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: w-1
  uid: <StatefulSet w-1>
  labels:
    leaderworkerset.sigs.k8s.io/group-index: "1"
    leaderworkerset.sigs.k8s.io/group-key: f5e0417de6bccb5438f3a11ea3d5e478351cf308
    leaderworkerset.sigs.k8s.io/name: w
    leaderworkerset.sigs.k8s.io/template-revision-hash: rev1
  ownerReferences:
  - apiVersion: v1
    kind: Pod
    name: w-1
    uid: <Pod w-1>
    controller: true
    blockOwnerDeletion: true
spec:
  replicas: 2
  selector:
    matchLabels:
      leaderworkerset.sigs.k8s.io/group-index: "1"
      leaderworkerset.sigs.k8s.io/group-key: f5e0417de6bccb5438f3a11ea3d5e478351cf308
      leaderworkerset.sigs.k8s.io/name: w
  template:
    metadata:
      labels:
        app: w
        leaderworkerset.sigs.k8s.io/group-index: "1"
        leaderworkerset.sigs.k8s.io/group-key: f5e0417de6bccb5438f3a11ea3d5e478351cf308
        leaderworkerset.sigs.k8s.io/name: w
        leaderworkerset.sigs.k8s.io/template-revision-hash: rev1
        podmuster.io/gang: workload
      annotations:
        leaderworkerset.sigs.k8s.io/leader-name: w-1
        leaderworkerset.sigs.k8s.io/size: "3"
    spec:
      containers:
      - name: main
        image: app
        resources:
          requests:
            cpu: 10m
      restartPolicy: Always
      schedulerName: scheduler-plugins-scheduler
  serviceName: w
  podManagementPolicy: Parallel
  updateStrategy:
    type: RollingUpdate
    rollingUpdate:
      partition: 0
  revisionHistoryLimit: 10
  persistentVolumeClaimRetentionPolicy:
    whenDeleted: Retain
    whenScaled: Retain
  ordinals:
    start: 1
---
apiVersion: v1
kind: Pod
metadata:
  name: w-0-1
  uid: <Pod w-0-1>
  labels:
    app: w
    apps.kubernetes.io/pod-index: "1"
    controller-revision-hash: w-0-rev1
    leaderworkerset.sigs.k8s.io/group-index: "0"
    leaderworkerset.sigs.k8s.io/group-key: 23413d5f694d6f9c95e0f19ef2ed7a7db432fbb1
    leaderworkerset.sigs.k8s.io/name: w
    leaderworkerset.sigs.k8s.io/template-revision-hash: rev1
    leaderworkerset.sigs.k8s.io/worker-index: "1"
    podmuster.io/gang: workload
    statefulset.kubernetes.io/pod-name: w-0-1
  annotations:
    leaderworkerset.sigs.k8s.io/leader-name: w-0
    leaderworkerset.sigs.k8s.io/size: "3"
  ownerReferences:
  - apiVersion: apps/v1
    kind: StatefulSet
    name: w-0
    uid: <StatefulSet w-0>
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
  hostname: w-0-1
  subdomain: w
  schedulerName: scheduler-plugins-scheduler
---
apiVersion: v1
kind: Pod
metadata:
  name: w-0-2
  uid: <Pod w-0-2>
  labels:
    app: w
    apps.kubernetes.io/pod-index: "2"
    controller-revision-hash: w-0-rev1
    leaderworkerset.sigs.k8s.io/group-index: "0"
    leaderworkerset.sigs.k8s.io/group-key: 23413d5f694d6f9c95e0f19ef2ed7a7db432fbb1
    leaderworkerset.sigs.k8s.io/name: w
    leaderworkerset.sigs.k8s.io/template-revision-hash: rev1
    leaderworkerset.sigs.k8s.io/worker-index: "2"
    podmuster.io/gang: workload
    statefulset.kubernetes.io/pod-name: w-0-2
  annotations:
    leaderworkerset.sigs.k8s.io/leader-name: w-0
    leaderworkerset.sigs.k8s.io/size: "3"
  ownerReferences:
  - apiVersion: apps/v1
    kind: StatefulSet
    name: w-0
    uid: <StatefulSet w-0>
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
  hostname: w-0-2
  subdomain: w
  schedulerName: scheduler-plugins-scheduler
---
apiVersion: v1
kind: Pod
metadata:
  name: w-1-1
  uid: <Pod w-1-1>
  labels:
    app: w
    apps.kubernetes.io/pod-index: "1"
    controller-revision-hash: w-1-rev1
    leaderworkerset.sigs.k8s.io/group-index: "1"
    leaderworkerset.sigs.k8s.io/group-key: f5e0417de6bccb5438f3a11ea3d5e478351cf308
    leaderworkerset.sigs.k8s.io/name: w
    leaderworkerset.sigs.k8s.io/template-revision-hash: rev1
    leaderworkerset.sigs.k8s.io/worker-index: "1"
    podmuster.io/gang: workload
    statefulset.kubernetes.io/pod-name: w-1-1
  annotations:
    leaderworkerset.sigs.k8s.io/leader-name: w-1
    leaderworkerset.sigs.k8s.io/size: "3"
  ownerReferences:
  - apiVersion: apps/v1
    kind: StatefulSet
    name: w-1
    uid: <StatefulSet w-1>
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
  hostname: w-1-1
  subdomain: w
  schedulerName: scheduler-plugins-scheduler
---
apiVersion: v1
kind: Pod
metadata:
  name: w-1-2
  uid: <Pod w-1-2>
  labels:
    app: w
    apps.kubernetes.io/pod-index: "2"
    controller-revision-hash: w-1-rev1
    leaderworkerset.sigs.k8s.io/group-index: "1"
    leaderworkerset.sigs.k8s.io/group-key: f5e0417de6bccb5438f3a11ea3d5e478351cf308
    leaderworkerset.sigs.k8s.io/name: w
    leaderworkerset.sigs.k8s.io/template-revision-hash: rev1
    leaderworkerset.sigs.k8s.io/worker-index: "2"
    podmuster.io/gang: workload
    statefulset.kubernetes.io/pod-name: w-1-2
  annotations:
    leaderworkerset.sigs.k8s.io/leader-name: w-1
    leaderworkerset.sigs.k8s.io/size: "3"
  ownerReferences:
  - apiVersion: apps/v1
    kind: StatefulSet
    name: w-1
    uid: <StatefulSet w-1>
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
  hostname: w-1-2
  subdomain: w
  schedulerName: scheduler-plugins-scheduler
