# Written by `make interop RECORD=1`. Do not edit.
---
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata:
  name: w
  uid: <JobSet w>
spec:
  network:
    enableDNSHostnames: true
    publishNotReadyAddresses: true
  replicatedJobs:
  - groupName: default
    name: driver
    replicas: 1
    template:
      metadata: {}
      spec:
        completionMode: Indexed
        completions: 1
        parallelism: 1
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
            restartPolicy: Never
            schedulerName: scheduler-plugins-scheduler
  - groupName: default
    name: node
    replicas: 2
    template:
      metadata: {}
      spec:
        completionMode: Indexed
        completions: 2
        parallelism: 2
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
            restartPolicy: Never
            schedulerName: scheduler-plugins-scheduler
  startupPolicy:
    startupPolicyOrder: AnyOrder
  successPolicy:
    operator: All
---
apiVersion: batch/v1
kind: Job
metadata:
  name: w-driver-0
  uid: <Job w-driver-0>
  labels:
    jobset.sigs.k8s.io/global-replicas: "3"
    jobset.sigs.k8s.io/group-name: default
    jobset.sigs.k8s.io/group-replicas: "3"
    jobset.sigs.k8s.io/job-global-index: "0"
    jobset.sigs.k8s.io/job-group-index: "0"
    jobset.sigs.k8s.io/job-index: "0"
    jobset.sigs.k8s.io/job-key: 9c2f568f1dafcd89394d87c22d1696dfad5d3572
    jobset.sigs.k8s.io/jobset-name: w
    jobset.sigs.k8s.io/jobset-uid: <JobSet w>
    jobset.sigs.k8s.io/replicatedjob-name: driver
    jobset.sigs.k8s.io/replicatedjob-replicas: "1"
    jobset.sigs.k8s.io/restart-attempt: "0"
  annotations:
    jobset.sigs.k8s.io/global-replicas: "3"
    jobset.sigs.k8s.io/group-name: default
    jobset.sigs.k8s.io/group-replicas: "3"
    jobset.sigs.k8s.io/job-global-index: "0"
    jobset.sigs.k8s.io/job-group-index: "0"
    jobset.sigs.k8s.io/job-index: "0"
    jobset.sigs.k8s.io/job-key: 9c2f568f1dafcd89394d87c22d1696dfad5d3572
    jobset.sigs.k8s.io/jobset-name: w
    jobset.sigs.k8s.io/jobset-uid: <JobSet w>
    jobset.sigs.k8s.io/replicatedjob-name: driver
    jobset.sigs.k8s.io/replicatedjob-replicas: "1"
    jobset.sigs.k8s.io/restart-attempt: "0"
  ownerReferences:
  - apiVersion: jobset.x-k8s.io/v1alpha2
    kind: JobSet
    name: w
    uid: <JobSet w>
    controller: true
    blockOwnerDeletion: true
spec:
  parallelism: 1
  completions: 1
  backoffLimit: 6
  selector:
    matchLabels:
      batch.kubernetes.io/controller-uid: <Job w-driver-0>
  manualSelector: false
  template:
    metadata:
      labels:
        app: w
        batch.kubernetes.io/controller-uid: <Job w-driver-0>
        batch.kubernetes.io/job-name: w-driver-0
        controller-uid: <Job w-driver-0>
        job-name: w-driver-0
        jobset.sigs.k8s.io/global-replicas: "3"
        jobset.sigs.k8s.io/group-name: default
        jobset.sigs.k8s.io/group-replicas: "3"
        jobset.sigs.k8s.io/job-global-index: "0"
        jobset.sigs.k8s.io/job-group-index: "0"
        jobset.sigs.k8s.io/job-index: "0"
        jobset.sigs.k8s.io/job-key: 9c2f568f1dafcd89394d87c22d1696dfad5d3572
        jobset.sigs.k8s.io/jobset-name: w
        jobset.sigs.k8s.io/jobset-uid: <JobSet w>
        jobset.sigs.k8s.io/replicatedjob-name: driver
        jobset.sigs.k8s.io/replicatedjob-replicas: "1"
        jobset.sigs.k8s.io/restart-attempt: "0"
        podmuster.io/gang: workload
      annotations:
        jobset.sigs.k8s.io/global-replicas: "3"
        jobset.sigs.k8s.io/group-name: default
        jobset.sigs.k8s.io/group-replicas: "3"
        jobset.sigs.k8s.io/job-global-index: "0"
        jobset.sigs.k8s.io/job-group-index: "0"
        jobset.sigs.k8s.io/job-index: "0"
        jobset.sigs.k8s.io/job-key: 9c2f568f1dafcd89394d87c22d1696dfad5d3572
        jobset.sigs.k8s.io/jobset-name: w
        jobset.sigs.k8s.io/jobset-uid: <JobSet w>
        jobset.sigs.k8s.io/replicatedjob-name: driver
        jobset.sigs.k8s.io/replicatedjob-replicas: "1"
        jobset.sigs.k8s.io/restart-attempt: "0"
    spec:
      containers:
      - name: main
        image: app
        resources:
          requests:
            cpu: 10m
      restartPolicy: Never
      subdomain: w
      schedulerName: scheduler-plugins-scheduler
  completionMode: Indexed
  suspend: false
  podReplacementPolicy: TerminatingOrFailed
---
apiVersion: batch/v1
kind: Job
metadata:
  name: w-node-0
  uid: <Job w-node-0>
  labels:
    jobset.sigs.k8s.io/global-replicas: "3"
    jobset.sigs.k8s.io/group-name: default
    jobset.sigs.k8s.io/group-replicas: "3"
    jobset.sigs.k8s.io/job-global-index: "1"
    jobset.sigs.k8s.io/job-group-index: "1"
    jobset.sigs.k8s.io/job-index: "0"
    jobset.sigs.k8s.io/job-key: d05eabad032f2b1ade624a8beafc36223c6afc19
    jobset.sigs.k8s.io/jobset-name: w
    jobset.sigs.k8s.io/jobset-uid: <JobSet w>
    jobset.sigs.k8s.io/replicatedjob-name: node
    jobset.sigs.k8s.io/replicatedjob-replicas: "2"
    jobset.sigs.k8s.io/restart-attempt: "0"
  annotations:
    jobset.sigs.k8s.io/global-replicas: "3"
    jobset.sigs.k8s.io/group-name: default
    jobset.sigs.k8s.io/group-replicas: "3"
    jobset.sigs.k8s.io/job-global-index: "1"
    jobset.sigs.k8s.io/job-group-index: "1"
    jobset.sigs.k8s.io/job-index: "0"
    jobset.sigs.k8s.io/job-key: d05eabad032f2b1ade624a8beafc36223c6afc19
    jobset.sigs.k8s.io/jobset-name: w
    jobset.sigs.k8s.io/jobset-uid: <JobSet w>
    jobset.sigs.k8s.io/replicatedjob-name: node
    jobset.sigs.k8s.io/replicatedjob-replicas: "2"
    jobset.sigs.k8s.io/restart-attempt: "0"
  ownerReferences:
  - apiVersion: jobset.x-k8s.io/v1alpha2
    kind: JobSet
    name: w
    uid: <JobSet w>
    controller: true
    blockOwnerDeletion: true
spec:
  parallelism: 2
  completions: 2
  backoffLimit: 6
  selector:
    matchLabels:
      batch.kubernetes.io/controller-uid: <Job w-node-0>
  manualSelector: false
  template:
    metadata:
      labels:
        app: w
        batch.kubernetes.io/controller-uid: <Job w-node-0>
        batch.kubernetes.io/job-name: w-node-0
        controller-uid: <Job w-node-0>
        job-name: w-node-0
        jobset.sigs.k8s.io/global-replicas: "3"
        jobset.sigs.k8s.io/group-name: default
        jobset.sigs.k8s.io/group-replicas: "3"
        jobset.sigs.k8s.io/job-global-index: "1"
        jobset.sigs.k8s.io/job-group-index: "1"
        jobset.sigs.k8s.io/job-index: "0"
        jobset.sigs.k8s.io/job-key: d05eabad032f2b1ade624a8beafc36223c6afc19
        jobset.sigs.k8s.io/jobset-name: w
        jobset.sigs.k8s.io/jobset-uid: <JobSet w>
        jobset.sigs.k8s.io/replicatedjob-name: node
        jobset.sigs.k8s.io/replicatedjob-replicas: "2"
        jobset.sigs.k8s.io/restart-attempt: "0"
        podmuster.io/gang: workload
      annotations:
        jobset.sigs.k8s.io/global-replicas: "3"
        jobset.sigs.k8s.io/group-name: default
        jobset.sigs.k8s.io/group-replicas: "3"
        jobset.sigs.k8s.io/job-global-index: "1"
        jobset.sigs.k8s.io/job-group-index: "1"
        jobset.sigs.k8s.io/job-index: "0"
        jobset.sigs.k8s.io/job-key: d05eabad032f2b1ade624a8beafc36223c6afc19
        jobset.sigs.k8s.io/jobset-name: w
        jobset.sigs.k8s.io/jobset-uid: <JobSet w>
        jobset.sigs.k8s.io/replicatedjob-name: node
        jobset.sigs.k8s.io/replicatedjob-replicas: "2"
        jobset.sigs.k8s.io/restart-attempt: "0"
    spec:
      containers:
      - name: main
        image: app
        resources:
          requests:
            cpu: 10m
      restartPolicy: Never
      subdomain: w
      schedulerName: scheduler-plugins-scheduler
  completionMode: Indexed
  suspend: false
  podReplacementPolicy: TerminatingOrFailed
---
apiVersion: batch/v1
kind: Job
metadata:
  name: w-node-1
  uid: <Job w-node-1>
  labels:
    jobset.sigs.k8s.io/global-replicas: "3"
    jobset.sigs.k8s.io/group-name: default
    jobset.sigs.k8s.io/group-replicas: "3"
    jobset.sigs.k8s.io/job-global-index: "2"
    jobset.sigs.k8s.io/job-group-index: "2"
    jobset.sigs.k8s.io/job-index: "1"
    jobset.sigs.k8s.io/job-key: 8c68bc44dfce079757cf52e7bb7d72e3592b1c2c
    jobset.sigs.k8s.io/jobset-name: w
    jobset.sigs.k8s.io/jobset-uid: <JobSet w>
    jobset.sigs.k8s.io/replicatedjob-name: node
    jobset.sigs.k8s.io/replicatedjob-replicas: "2"
    jobset.sigs.k8s.io/restart-attempt: "0"
  annotations:
    jobset.sigs.k8s.io/global-replicas: "3"
    jobset.sigs.k8s.io/group-name: default
    jobset.sigs.k8s.io/group-replicas: "3"
    jobset.sigs.k8s.io/job-global-index: "2"
    jobset.sigs.k8s.io/job-group-index: "2"
    jobset.sigs.k8s.io/job-index: "1"
    jobset.sigs.k8s.io/job-key: 8c68bc44dfce079757cf52e7bb7d72e3592b1c2c
    jobset.sigs.k8s.io/jobset-name: w
    jobset.sigs.k8s.io/jobset-uid: <JobSet w>
    jobset.sigs.k8s.io/replicatedjob-name: node
    jobset.sigs.k8s.io/replicatedjob-replicas: "2"
    jobset.sigs.k8s.io/restart-attempt: "0"
  ownerReferences:
  - apiVersion: jobset.x-k8s.io/v1alpha2
    kind: JobSet
    name: w
    uid: <JobSet w>
    controller: true
    blockOwnerDeletion: true
spec:
  parallelism: 2
  completions: 2
  backoffLimit: 6
  selector:
    matchLabels:
      batch.kubernetes.io/controller-uid: <Job w-node-1>
  manualSelector: false
  template:
    metadata:
      labels:
        app: w
        batch.kubernetes.io/controller-uid: <Job w-node-1>
        batch.kubernetes.io/job-name: w-node-1
        controller-uid: <Job w-node-1>
        job-name: w-node-1
        jobset.sigs.k8s.io/global-replicas: "3"
        jobset.sigs.k8s.io/group-name: default
        jobset.sigs.k8s.io/group-replicas: "3"
        jobset.sigs.k8s.io/job-global-index: "2"
        jobset.sigs.k8s.io/job-group-index: "2"
        jobset.sigs.k8s.io/job-index: "1"
        jobset.sigs.k8s.io/job-key: 8c68bc44dfce079757cf52e7bb7d72e3592b1c2c
        jobset.sigs.k8s.io/jobset-name: w
        jobset.sigs.k8s.io/jobset-uid: <JobSet w>
        jobset.sigs.k8s.io/replicatedjob-name: node
        jobset.sigs.k8s.io/replicatedjob-replicas: "2"
        jobset.sigs.k8s.io/restart-attempt: "0"
        podmuster.io/gang: workload
      annotations:
        jobset.sigs.k8s.io/global-replicas: "3"
        jobset.sigs.k8s.io/group-name: default
        jobset.sigs.k8s.io/group-replicas: "3"
        jobset.sigs.k8s.io/job-global-index: "2"
        jobset.sigs.k8s.io/job-group-index: "2"
        jobset.sigs.k8s.io/job-index: "1"
        jobset.sigs.k8s.io/job-key: 8c68bc44dfce079757cf52e7bb7d72e3592b1c2c
        jobset.sigs.k8s.io/jobset-name: w
        jobset.sigs.k8s.io/jobset-uid: <JobSet w>
        jobset.sigs.k8s.io/replicatedjob-name: node
        jobset.sigs.k8s.io/replicatedjob-replicas: "2"
        jobset.sigs.k8s.io/restart-attempt: "0"
    spec:
      containers:
      - name: main
        image: app
        resources:
          requests:
            cpu: 10m
      restartPolicy: Never
      subdomain: w
      schedulerName: scheduler-plugins-scheduler
  completionMode: Indexed
  suspend: false
  podReplacementPolicy: TerminatingOrFailed
---
apiVersion: v1
kind: Pod
metadata:
  name: w-driver-0-0-a
  uid: <Pod w-driver-0-0-a>
  labels:
    app: w
    batch.kubernetes.io/controller-uid: <Job w-driver-0>
    batch.kubernetes.io/job-completion-index: "0"
    batch.kubernetes.io/job-name: w-driver-0
    controller-uid: <Job w-driver-0>
    job-name: w-driver-0
    jobset.sigs.k8s.io/global-replicas: "3"
    jobset.sigs.k8s.io/group-name: default
    jobset.sigs.k8s.io/group-replicas: "3"
    jobset.sigs.k8s.io/job-global-index: "0"
    jobset.sigs.k8s.io/job-group-index: "0"
    jobset.sigs.k8s.io/job-index: "0"
    jobset.sigs.k8s.io/job-key: 9c2f568f1dafcd89394d87c22d1696dfad5d3572
    jobset.sigs.k8s.io/jobset-name: w
    jobset.sigs.k8s.io/jobset-uid: <JobSet w>
    jobset.sigs.k8s.io/priority: "0"
    jobset.sigs.k8s.io/replicatedjob-name: driver
    jobset.sigs.k8s.io/replicatedjob-replicas: "1"
    jobset.sigs.k8s.io/restart-attempt: "0"
    podmuster.io/gang: workload
  annotations:
    batch.kubernetes.io/job-completion-index: "0"
    jobset.sigs.k8s.io/global-replicas: "3"
    jobset.sigs.k8s.io/group-name: default
    jobset.sigs.k8s.io/group-replicas: "3"
    jobset.sigs.k8s.io/job-global-index: "0"
    jobset.sigs.k8s.io/job-group-index: "0"
    jobset.sigs.k8s.io/job-index: "0"
    jobset.sigs.k8s.io/job-key: 9c2f568f1dafcd89394d87c22d1696dfad5d3572
    jobset.sigs.k8s.io/jobset-name: w
    jobset.sigs.k8s.io/jobset-uid: <JobSet w>
    jobset.sigs.k8s.io/replicatedjob-name: driver
    jobset.sigs.k8s.io/replicatedjob-replicas: "1"
    jobset.sigs.k8s.io/restart-attempt: "0"
  ownerReferences:
  - apiVersion: batch/v1
    kind: Job
    name: w-driver-0
    uid: <Job w-driver-0>
    controller: true
    blockOwnerDeletion: true
spec:
  containers:
  - name: main
    image: app
    resources:
      requests:
        cpu: 10m
  restartPolicy: Never
  hostname: w-driver-0-0
  subdomain: w
  schedulerName: scheduler-plugins-scheduler
---
apiVersion: v1
kind: Pod
metadata:
  name: w-node-0-0-a
  uid: <Pod w-node-0-0-a>
  labels:
    app: w
    batch.kubernetes.io/controller-uid: <Job w-node-0>
    batch.kubernetes.io/job-completion-index: "0"
    batch.kubernetes.io/job-name: w-node-0
    controller-uid: <Job w-node-0>
    job-name: w-node-0
    jobset.sigs.k8s.io/global-replicas: "3"
    jobset.sigs.k8s.io/group-name: default
    jobset.sigs.k8s.io/group-replicas: "3"
    jobset.sigs.k8s.io/job-global-index: "1"
    jobset.sigs.k8s.io/job-group-index: "1"
    jobset.sigs.k8s.io/job-index: "0"
    jobset.sigs.k8s.io/job-key: d05eabad032f2b1ade624a8beafc36223c6afc19
    jobset.sigs.k8s.io/jobset-name: w
    jobset.sigs.k8s.io/jobset-uid: <JobSet w>
    jobset.sigs.k8s.io/priority: "0"
    jobset.sigs.k8s.io/replicatedjob-name: node
    jobset.sigs.k8s.io/replicatedjob-replicas: "2"
    jobset.sigs.k8s.io/restart-attempt: "0"
    podmuster.io/gang: workload
  annotations:
    batch.kubernetes.io/job-completion-index: "0"
    jobset.sigs.k8s.io/global-replicas: "3"
    jobset.sigs.k8s.io/group-name: default
    jobset.sigs.k8s.io/group-replicas: "3"
    jobset.sigs.k8s.io/job-global-index: "1"
    jobset.sigs.k8s.io/job-group-index: "1"
    jobset.sigs.k8s.io/job-index: "0"
    jobset.sigs.k8s.io/job-key: d05eabad032f2b1ade624a8beafc36223c6afc19
    jobset.sigs.k8s.io/jobset-name: w
    jobset.sigs.k8s.io/jobset-uid: <JobSet w>
    jobset.sigs.k8s.io/replicatedjob-name: node
    jobset.sigs.k8s.io/replicatedjob-replicas: "2"
    jobset.sigs.k8s.io/restart-attempt: "0"
  ownerReferences:
  - apiVersion: batch/v1
    kind: Job
    name: w-node-0
    uid: <Job w-node-0>
    controller: true
    blockOwnerDeletion: true
spec:
  containers:
  - name: main
    image: app
    resources:
      requests:
        cpu: 10m
  restartPolicy: Never
  hostname: w-node-0-0
  subdomain: w
  schedulerName: scheduler-plugins-scheduler
---
apiVersion: v1
kind: Pod
metadata:
  name: w-node-0-1-a
  uid: <Pod w-node-0-1-a>
  labels:
    app: w
    batch.kubernetes.io/controller-uid: <Job w-node-0>
    batch.kubernetes.io/job-completion-index: "1"
    batch.kubernetes.io/job-name: w-node-0
    controller-uid: <Job w-node-0>
    job-name: w-node-0
    jobset.sigs.k8s.io/global-replicas: "3"
    jobset.sigs.k8s.io/group-name: default
    jobset.sigs.k8s.io/group-replicas: "3"
    jobset.sigs.k8s.io/job-global-index: "1"
    jobset.sigs.k8s.io/job-group-index: "1"
    jobset.sigs.k8s.io/job-index: "0"
    jobset.sigs.k8s.io/job-key: d05eabad032f2b1ade624a8beafc36223c6afc19
    jobset.sigs.k8s.io/jobset-name: w
    jobset.sigs.k8s.io/jobset-uid: <JobSet w>
    jobset.sigs.k8s.io/priority: "0"
    jobset.sigs.k8s.io/replicatedjob-name: node
    jobset.sigs.k8s.io/replicatedjob-replicas: "2"
    jobset.sigs.k8s.io/restart-attempt: "0"
    podmuster.io/gang: workload
  annotations:
    batch.kubernetes.io/job-completion-index: "1"
    jobset.sigs.k8s.io/global-replicas: "3"
    jobset.sigs.k8s.io/group-name: default
    jobset.sigs.k8s.io/group-replicas: "3"
    jobset.sigs.k8s.io/job-global-index: "1"
    jobset.sigs.k8s.io/job-group-index: "1"
    jobset.sigs.k8s.io/job-index: "0"
    jobset.sigs.k8s.io/job-key: d05eabad032f2b1ade624a8beafc36223c6afc19
    jobset.sigs.k8s.io/jobset-name: w
    jobset.sigs.k8s.io/jobset-uid: <JobSet w>
    jobset.sigs.k8s.io/replicatedjob-name: node
    jobset.sigs.k8s.io/replicatedjob-replicas: "2"
    jobset.sigs.k8s.io/restart-attempt: "0"
  ownerReferences:
  - apiVersion: batch/v1
    kind: Job
    name: w-node-0
    uid: <Job w-node-0>
    controller: true
    blockOwnerDeletion: true
spec:
  containers:
  - name: main
    image: app
    resources:
      requests:
        cpu: 10m
  restartPolicy: Never
  hostname: w-node-0-1
  subdomain: w
  schedulerName: scheduler-plugins-scheduler
---
apiVersion: v1
kind: Pod
metadata:
  name: w-node-1-0-a
  uid: <Pod w-node-1-0-a>
  labels:
    app: w
    batch.kubernetes.io/controller-uid: <Job w-node-1>
    batch.kubernetes.io/job-completion-index: "0"
    batch.kubernetes.io/job-name: w-node-1
    controller-uid: <Job w-node-1>
    job-name: w-node-1
    jobset.sigs.k8s.io/global-replicas: "3"
    jobset.sigs.k8s.io/group-name: default
    jobset.sigs.k8s.io/group-replicas: "3"
    jobset.sigs.k8s.io/job-global-index: "2"
    jobset.sigs.k8s.io/job-group-index: "2"
    jobset.sigs.k8s.io/job-index: "1"
    jobset.sigs.k8s.io/job-key: 8c68bc44dfce079757cf52e7bb7d72e3592b1c2c
    jobset.sigs.k8s.io/jobset-name: w
    jobset.sigs.k8s.io/jobset-uid: <JobSet w>
    jobset.sigs.k8s.io/priority: "0"
    jobset.sigs.k8s.io/replicatedjob-name: node
    jobset.sigs.k8s.io/replicatedjob-replicas: "2"
    jobset.sigs.k8s.io/restart-attempt: "0"
    podmuster.io/gang: workload
  annotations:
    batch.kubernetes.io/job-completion-index: "0"
    jobset.sigs.k8s.io/global-replicas: "3"
    jobset.sigs.k8s.io/group-name: default
    jobset.sigs.k8s.io/group-replicas: "3"
    jobset.sigs.k8s.io/job-global-index: "2"
    jobset.sigs.k8s.io/job-group-index: "2"
    jobset.sigs.k8s.io/job-index: "1"
    jobset.sigs.k8s.io/job-key: 8c68bc44dfce079757cf52e7bb7d72e3592b1c2c
    jobset.sigs.k8s.io/jobset-name: w
    jobset.sigs.k8s.io/jobset-uid: <JobSet w>
    jobset.sigs.k8s.io/replicatedjob-name: node
    jobset.sigs.k8s.io/replicatedjob-replicas: "2"
    jobset.sigs.k8s.io/restart-attempt: "0"
  ownerReferences:
  - apiVersion: batch/v1
    kind: Job
    name: w-node-1
    uid: <Job w-node-1>
    controller: true
    blockOwnerDeletion: true
spec:
  containers:
  - name: main
    image: app
    resources:
      requests:
        cpu: 10m
  restartPolicy: Never
  hostname: w-node-1-0
  subdomain: w
  schedulerName: scheduler-plugins-scheduler
---
apiVersion: v1
kind: Pod
metadata:
  name: w-node-1-1-a
  uid: <Pod w-node-1-1-a>
  labels:
    app: w
    batch.kubernetes.io/controller-uid: <Job w-node-1>
    batch.kubernetes.io/job-completion-index: "1"
    batch.kubernetes.io/job-name: w-node-1
    controller-uid: <Job w-node-1>
    job-name: w-node-1
    jobset.sigs.k8s.io/global-replicas: "3"
    jobset.sigs.k8s.io/group-name: default
    jobset.sigs.k8s.io/group-replicas: "3"
    jobset.sigs.k8s.io/job-global-index: "2"
    jobset.sigs.k8s.io/job-group-index: "2"
    jobset.sigs.k8s.io/job-index: "1"
    jobset.sigs.k8s.io/job-key: 8c68bc44dfce079757cf52e7bb7d72e3592b1c2c
    jobset.sigs.k8s.io/jobset-name: w
    jobset.sigs.k8s.io/jobset-uid: <JobSet w>
    jobset.sigs.k8s.io/priority: "0"
    jobset.sigs.k8s.io/replicatedjob-name: node
    jobset.sigs.k8s.io/replicatedjob-replicas: "2"
    jobset.sigs.k8s.io/restart-attempt: "0"
    podmuster.io/gang: workload
  annotations:
    batch.kubernetes.io/job-completion-index: "1"
    jobset.sigs.k8s.io/global-replicas: "3"
    jobset.sigs.k8s.io/group-name: default
    jobset.sigs.k8s.io/group-replicas: "3"
    jobset.sigs.k8s.io/job-global-index: "2"
    jobset.sigs.k8s.io/job-group-index: "2"
    jobset.sigs.k8s.io/job-index: "1"
    jobset.sigs.k8s.io/job-key: 8c68bc44dfce079757cf52e7bb7d72e3592b1c2c
    jobset.sigs.k8s.io/jobset-name: w
    jobset.sigs.k8s.io/jobset-uid: <JobSet w>
    jobset.sigs.k8s.io/replicatedjob-name: node
    jobset.sigs.k8s.io/replicatedjob-replicas: "2"
    jobset.sigs.k8s.io/restart-attempt: "0"
  ownerReferences:
  - apiVersion: batch/v1
    kind: Job
    name: w-node-1
    uid: <Job w-node-1>
    controller: true
    blockOwnerDeletion: true
spec:
  containers:
  - name: main
    image: app
    resources:
      requests:
        cpu: 10m
  restartPolicy: Never
  hostname: w-node-1-1
  subdomain: w
  schedulerName: scheduler-plugins-scheduler
