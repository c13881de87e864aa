# Written by `make interop RECORD=1`. Do not edit.
---
apiVersion: disaggregatedset.x-k8s.io/v1
kind: DisaggregatedSet
metadata:
  name: w
  uid: <DisaggregatedSet w>
spec:
  roles:
  - name: prefill
    spec:
      leaderWorkerTemplate:
        restartPolicy: RecreateGroupOnPodRestart
        size: 2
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
      replicas: 1
      startupPolicy: LeaderCreated
  - name: decode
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
      replicas: 1
      startupPolicy: LeaderCreated
  slices: 1
---
apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata:
  labels:
    app: w-0-decode
    disaggregatedset.x-k8s.io/name: w
    disaggregatedset.x-k8s.io/revision: rev1
    disaggregatedset.x-k8s.io/role: decode
    disaggregatedset.x-k8s.io/slice: "0"
  name: w-0-rev1-decode
  ownerReferences:
  - apiVersion: disaggregatedset.x-k8s.io/v1
    controller: true
    kind: DisaggregatedSet
    name: w
    uid: <DisaggregatedSet w>
  uid: <LeaderWorkerSet w-0-rev1-decode>
spec:
  leaderWorkerTemplate:
    restartPolicy: RecreateGroupOnPodRestart
    size: 3
    workerTemplate:
      metadata:
        labels:
          app: w-0-decode
          disaggregatedset.x-k8s.io/name: w
          disaggregatedset.x-k8s.io/revision: rev1
          disaggregatedset.x-k8s.io/role: decode
          disaggregatedset.x-k8s.io/slice: "0"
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
  replicas: 1
  rolloutStrategy:
    rollingUpdateConfiguration:
      maxSurge: 0
      maxUnavailable: 1
      partition: 0
    type: RollingUpdate
  startupPolicy: LeaderCreated
---
apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata:
  labels:
    app: w-0-prefill
    disaggregatedset.x-k8s.io/name: w
    disaggregatedset.x-k8s.io/revision: rev1
    disaggregatedset.x-k8s.io/role: prefill
    disaggregatedset.x-k8s.io/slice: "0"
  name: w-0-rev1-prefill
  ownerReferences:
  - apiVersion: disaggregatedset.x-k8s.io/v1
    controller: true
    kind: DisaggregatedSet
    name: w
    uid: <DisaggregatedSet w>
  uid: <LeaderWorkerSet w-0-rev1-prefill>
spec:
  leaderWorkerTemplate:
    restartPolicy: RecreateGroupOnPodRestart
    size: 2
    workerTemplate:
      metadata:
        labels:
          app: w-0-prefill
          disaggregatedset.x-k8s.io/name: w
          disaggregatedset.x-k8s.io/revision: rev1
          disaggregatedset.x-k8s.io/role: prefill
          disaggregatedset.x-k8s.io/slice: "0"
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
  replicas: 1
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
  name: w-0-rev1-decode
  uid: <StatefulSet w-0-rev1-decode>
  labels:
    app: w-0-decode
    disaggregatedset.x-k8s.io/name: w
    disaggregatedset.x-k8s.io/revision: rev1
    disaggregatedset.x-k8s.io/role: decode
    disaggregatedset.x-k8s.io/slice: "0"
    leaderworkerset.sigs.k8s.io/name: w-0-rev1-decode
    leaderworkerset.sigs.k8s.io/template-revision-hash: rev1
  annotations:
    leaderworkerset.sigs.k8s.io/replicas: "1"
  ownerReferences:
  - apiVersion: leaderworkerset.x-k8s.io/v1
    kind: LeaderWorkerSet
    name: w-0-rev1-decode
    uid: <LeaderWorkerSet w-0-rev1-decode>
    controller: true
    blockOwnerDeletion: true
spec:
  replicas: 1
  selector:
    matchLabels:
      leaderworkerset.sigs.k8s.io/name: w-0-rev1-decode
      leaderworkerset.sigs.k8s.io/worker-index: "0"
  template:
    metadata:
      labels:
        app: w-0-decode
        disaggregatedset.x-k8s.io/name: w
        disaggregatedset.x-k8s.io/revision: rev1
        disaggregatedset.x-k8s.io/role: decode
        disaggregatedset.x-k8s.io/slice: "0"
        leaderworkerset.sigs.k8s.io/name: w-0-rev1-decode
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
  serviceName: w-0-rev1-decode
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
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: w-0-rev1-prefill
  uid: <StatefulSet w-0-rev1-prefill>
  labels:
    app: w-0-prefill
    disaggregatedset.x-k8s.io/name: w
    disaggregatedset.x-k8s.io/revision: rev1
    disaggregatedset.x-k8s.io/role: prefill
    disaggregatedset.x-k8s.io/slice: "0"
    leaderworkerset.sigs.k8s.io/name: w-0-rev1-prefill
    leaderworkerset.sigs.k8s.io/template-revision-hash: rev1
  annotations:
    leaderworkerset.sigs.k8s.io/replicas: "1"
  ownerReferences:
  - apiVersion: leaderworkerset.x-k8s.io/v1
    kind: LeaderWorkerSet
    name: w-0-rev1-prefill
    uid: <LeaderWorkerSet w-0-rev1-prefill>
    controller: true
    blockOwnerDeletion: true
spec:
  replicas: 1
  selector:
    matchLabels:
      leaderworkerset.sigs.k8s.io/name: w-0-rev1-prefill
      leaderworkerset.sigs.k8s.io/worker-index: "0"
  template:
    metadata:
      labels:
        app: w-0-prefill
        disaggregatedset.x-k8s.io/name: w
        disaggregatedset.x-k8s.io/revision: rev1
        disaggregatedset.x-k8s.io/role: prefill
        disaggregatedset.x-k8s.io/slice: "0"
        leaderworkerset.sigs.k8s.io/name: w-0-rev1-prefill
        leaderworkerset.sigs.k8s.io/template-revision-hash: rev1
        leaderworkerset.sigs.k8s.io/worker-index: "0"
        podmuster.io/gang: workload
      annotations:
        leaderworkerset.sigs.k8s.io/size: "2"
    spec:
      containers:
      - name: main
        image: app
        resources:
          requests:
            cpu: 10m
      restartPolicy: Always
      schedulerName: scheduler-plugins-scheduler
  serviceName: w-0-rev1-prefill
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
  name: w-0-rev1-decode-0
  uid: <Pod w-0-rev1-decode-0>
  labels:
    app: w-0-decode
    apps.kubernetes.io/pod-index: "0"
    controller-revision-hash: w-0-rev1-decode-rev1
    disaggregatedset.x-k8s.io/name: w
    disaggregatedset.x-k8s.io/revision: rev1
    disaggregatedset.x-k8s.io/role: decode
    disaggregatedset.x-k8s.io/slice: "0"
    leaderworkerset.sigs.k8s.io/group-index: "0"
    leaderworkerset.sigs.k8s.io/group-key: f3cadbf77d0086f11d85190cb8517b23dd43586d
    leaderworkerset.sigs.k8s.io/name: w-0-rev1-decode
    leaderworkerset.sigs.k8s.io/template-revision-hash: rev1
    leaderworkerset.sigs.k8s.io/worker-index: "0"
    podmuster.io/gang: workload
    statefulset.kubernetes.io/pod-name: w-0-rev1-decode-0
  annotations:
    leaderworkerset.sigs.k8s.io/size: "3"
  ownerReferences:
  - apiVersion: apps/v1
    kind: StatefulSet
    name: w-0-rev1-decode
    uid: <StatefulSet w-0-rev1-decode>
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
  hostname: w-0-rev1-decode-0
  subdomain: w-0-rev1-decode
  schedulerName: scheduler-plugins-scheduler
---
apiVersion: v1
kind: Pod
metadata:
  name: w-0-rev1-prefill-0
  uid: <Pod w-0-rev1-prefill-0>
  labels:
    app: w-0-prefill
    apps.kubernetes.io/pod-index: "0"
    controller-revision-hash: w-0-rev1-prefill-rev1
    disaggregatedset.x-k8s.io/name: w
    disaggregatedset.x-k8s.io/revision: rev1
    disaggregatedset.x-k8s.io/role: prefill
    disaggregatedset.x-k8s.io/slice: "0"
    leaderworkerset.sigs.k8s.io/group-index: "0"
    leaderworkerset.sigs.k8s.io/group-key: ce1c8ebdb620b2211d6d95aac3c3b596bfba7165
    leaderworkerset.sigs.k8s.io/name: w-0-rev1-prefill
    leaderworkerset.sigs.k8s.io/template-revision-hash: rev1
    leaderworkerset.sigs.k8s.io/worker-index: "0"
    podmuster.io/gang: workload
    statefulset.kubernetes.io/pod-name: w-0-rev1-prefill-0
  annotations:
    leaderworkerset.sigs.k8s.io/size: "2"
  ownerReferences:
  - apiVersion: apps/v1
    kind: StatefulSet
    name: w-0-rev1-prefill
    uid: <StatefulSet w-0-rev1-prefill>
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
  hostname: w-0-rev1-prefill-0
  subdomain: w-0-rev1-prefill
  schedulerName: scheduler-plugins-scheduler
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: w-0-rev1-decode-0
  uid: <StatefulSet w-0-rev1-decode-0>
  labels:
    app: w-0-decode
    disaggregatedset.x-k8s.io/name: w
    disaggregatedset.x-k8s.io/revision: rev1
    disaggregatedset.x-k8s.io/role: decode
    disaggregatedset.x-k8s.io/slice: "0"
    leaderworkerset.sigs.k8s.io/group-index: "0"
    leaderworkerset.sigs.k8s.io/group-key: f3cadbf77d0086f11d85190cb8517b23dd43586d
    leaderworkerset.sigs.k8s.io/name: w-0-rev1-decode
    leaderworkerset.sigs.k8s.io/template-revision-hash: rev1
  ownerReferences:
  - apiVersion: v1
    kind: Pod
    name: w-0-rev1-decode-0
    uid: <Pod w-0-rev1-decode-0>
    controller: true
    blockOwnerDeletion: true
spec:
  replicas: 2
  selector:
    matchLabels:
      leaderworkerset.sigs.k8s.io/group-index: "0"
      leaderworkerset.sigs.k8s.io/group-key: f3cadbf77d0086f11d85190cb8517b23dd43586d
      leaderworkerset.sigs.k8s.io/name: w-0-rev1-decode
  template:
    metadata:
      labels:
        app: w-0-decode
        disaggregatedset.x-k8s.io/name: w
        disaggregatedset.x-k8s.io/revision: rev1
        disaggregatedset.x-k8s.io/role: decode
        disaggregatedset.x-k8s.io/slice: "0"
        leaderworkerset.sigs.k8s.io/group-index: "0"
        leaderworkerset.sigs.k8s.io/group-key: f3cadbf77d0086f11d85190cb8517b23dd43586d
        leaderworkerset.sigs.k8s.io/name: w-0-rev1-decode
        leaderworkerset.sigs.k8s.io/template-revision-hash: rev1
        podmuster.io/gang: workload
      annotations:
        leaderworkerset.sigs.k8s.io/leader-name: w-0-rev1-decode-0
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
  serviceName: w-0-rev1-decode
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
  name: w-0-rev1-prefill-0
  uid: <StatefulSet w-0-rev1-prefill-0>
  labels:
    app: w-0-prefill
    disaggregatedset.x-k8s.io/name: w
    disaggregatedset.x-k8s.io/revision: rev1
    disaggregatedset.x-k8s.io/role: prefill
    disaggregatedset.x-k8s.io/slice: "0"
    leaderworkerset.sigs.k8s.io/group-index: "0"
    leaderworkerset.sigs.k8s.io/group-key: ce1c8ebdb620b2211d6d95aac3c3b596bfba7165
    leaderworkerset.sigs.k8s.io/name: w-0-rev1-prefill
    leaderworkerset.sigs.k8s.io/template-revision-hash: rev1
  ownerReferences:
  - apiVersion: v1
    kind: Pod
    name: w-0-rev1-prefill-0
    uid: <Pod w-0-rev1-prefill-0>
    controller: true
    blockOwnerDeletion: true
spec:
  replicas: 1
  selector:
    matchLabels:
      leaderworkerset.sigs.k8s.io/group-index: "0"
      leaderworkerset.sigs.k8s.io/group-key: ce1c8ebdb620b2211d6d95aac3c3b596bfba7165
      leaderworkerset.sigs.k8s.io/name: w-0-rev1-prefill
  template:
    metadata:
      labels:
        app: w-0-prefill
        disaggregatedset.x-k8s.io/name: w
        disaggregatedset.x-k8s.io/revision: rev1
        disaggregatedset.x-k8s.io/role: prefill
        disaggregatedset.x-k8s.io/slice: "0"
        leaderworkerset.sigs.k8s.io/group-index: "0"
        leaderworkerset.sigs.k8s.io/group-key: ce1c8ebdb620b2211d6d95aac3c3b596bfba7165
        leaderworkerset.sigs.k8s.io/name: w-0-rev1-prefill
        leaderworkerset.sigs.k8s.io/template-revision-hash: rev1
        podmuster.io/gang: workload
      annotations:
        leaderworkerset.sigs.k8s.io/leader-name: w-0-rev1-prefill-0
        leaderworkerset.sigs.k8s.io/size: "2"
    spec:
      containers:
      - name: main
        image: app
        resources:
          requests:
            cpu: 10m
      restartPolicy: Always
      schedulerName: scheduler-plugins-scheduler
  serviceName: w-0-rev1-prefill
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
  name: w-0-rev1-decode-0-1
  uid: <Pod w-0-rev1-decode-0-1>
  labels:
    app: w-0-decode
    apps.kubernetes.io/pod-index: "1"
    controller-revision-hash: w-0-rev1-decode-0-rev1
    disaggregatedset.x-k8s.io/name: w
    disaggregatedset.x-k8s.io/revision: rev1
    disaggregatedset.x-k8s.io/role: decode
    disaggregatedset.x-k8s.io/slice: "0"
    leaderworkerset.sigs.k8s.io/group-index: "0"
    leaderworkerset.sigs.k8s.io/group-key: f3cadbf77d0086f11d85190cb8517b23dd43586d
    leaderworkerset.sigs.k8s.io/name: w-0-rev1-decode
    leaderworkerset.sigs.k8s.io/template-revision-hash: rev1
    leaderworkerset.sigs.k8s.io/worker-index: "1"
    podmuster.io/gang: workload
    statefulset.kubernetes.io/pod-name: w-0-rev1-decode-0-1
  annotations:
    leaderworkerset.sigs.k8s.io/leader-name: w-0-rev1-decode-0
    leaderworkerset.sigs.k8s.io/size: "3"
  ownerReferences:
  - apiVersion: apps/v1
    kind: StatefulSet
    name: w-0-rev1-decode-0
    uid: <StatefulSet w-0-rev1-decode-0>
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
  hostname: w-0-rev1-decode-0-1
  subdomain: w-0-rev1-decode
  schedulerName: scheduler-plugins-scheduler
---
apiVersion: v1
kind: Pod
metadata:
  name: w-0-rev1-decode-0-2
  uid: <Pod w-0-rev1-decode-0-2>
  labels:
    app: w-0-decode
    apps.kubernetes.io/pod-index: "2"
    controller-revision-hash: w-0-rev1-decode-0-rev1
    disaggregatedset.x-k8s.io/name: w
    disaggregatedset.x-k8s.io/revision: rev1
    disaggregatedset.x-k8s.io/role: decode
    disaggregatedset.x-k8s.io/slice: "0"
    leaderworkerset.sigs.k8s.io/group-index: "0"
    leaderworkerset.sigs.k8s.io/group-key: f3cadbf77d0086f11d85190cb8517b23dd43586d
    leaderworkerset.sigs.k8s.io/name: w-0-rev1-decode
    leaderworkerset.sigs.k8s.io/template-revision-hash: rev1
    leaderworkerset.sigs.k8s.io/worker-index: "2"
    podmuster.io/gang: workload
    statefulset.kubernetes.io/pod-name: w-0-rev1-decode-0-2
  annotations:
    leaderworkerset.sigs.k8s.io/leader-name: w-0-rev1-decode-0
    leaderworkerset.sigs.k8s.io/size: "3"
  ownerReferences:
  - apiVersion: apps/v1
    kind: StatefulSet
    name: w-0-rev1-decode-0
    uid: <StatefulSet w-0-rev1-decode-0>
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
  hostname: w-0-rev1-decode-0-2
  subdomain: w-0-rev1-decode
  schedulerName: scheduler-plugins-scheduler
---
apiVersion: v1
kind: Pod
metadata:
  name: w-0-rev1-prefill-0-1
  uid: <Pod w-0-rev1-prefill-0-1>
  labels:
    app: w-0-prefill
    apps.kubernetes.io/pod-index: "1"
    controller-revision-hash: w-0-rev1-prefill-0-rev1
    disaggregatedset.x-k8s.io/name: w
    disaggregatedset.x-k8s.io/revision: rev1
    disaggregatedset.x-k8s.io/role: prefill
    disaggregatedset.x-k8s.io/slice: "0"
    leaderworkerset.sigs.k8s.io/group-index: "0"
    leaderworkerset.sigs.k8s.io/group-key: ce1c8ebdb620b2211d6d95aac3c3b596bfba7165
    leaderworkerset.sigs.k8s.io/name: w-0-rev1-prefill
    leaderworkerset.sigs.k8s.io/template-revision-hash: rev1
    leaderworkerset.sigs.k8s.io/worker-index: "1"
    podmuster.io/gang: workload
    statefulset.kubernetes.io/pod-name: w-0-rev1-prefill-0-1
  annotations:
    leaderworkerset.sigs.k8s.io/leader-name: w-0-rev1-prefill-0
    leaderworkerset.sigs.k8s.io/size: "2"
  ownerReferences:
  - apiVersion: apps/v1
    kind: StatefulSet
    name: w-0-rev1-prefill-0
    uid: <StatefulSet w-0-rev1-prefill-0>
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
  hostname: w-0-rev1-prefill-0-1
  subdomain: w-0-rev1-prefill
  schedulerName: scheduler-plugins-scheduler
