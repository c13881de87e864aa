# Written by `make interop RECORD=1`. Do not edit.
---
apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainJob
metadata:
  name: w
  uid: <TrainJob w>
spec:
  managedBy: trainer.kubeflow.org/trainjob-controller
  runtimePatches:
  - manager: kueue.x-k8s.io/manager
    trainingRuntimeSpec:
      template:
        spec: {}
  runtimeRef:
    apiGroup: trainer.kubeflow.org
    kind: TrainingRuntime
    name: torch
  suspend: false
---
apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainingRuntime
metadata:
  name: torch
  uid: <TrainingRuntime torch>
spec:
  template:
    spec:
      replicatedJobs:
      - groupName: default
        name: node
        replicas: 1
        template:
          spec:
            completions: 3
            parallelism: 3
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
---
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata:
  name: w
  ownerReferences:
  - apiVersion: trainer.kubeflow.org/v1alpha1
    blockOwnerDeletion: true
    controller: true
    kind: TrainJob
    name: w
    uid: <TrainJob w>
  uid: <JobSet w>
spec:
  network:
    enableDNSHostnames: true
    publishNotReadyAddresses: true
  replicatedJobs:
  - groupName: default
    name: node
    replicas: 1
    template:
      metadata: {}
      spec:
        completionMode: Indexed
        completions: 3
        parallelism: 3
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
  suspend: false
---
apiVersion: batch/v1
kind: Job
metadata:
  name: w-node-0
  uid: <Job w-node-0>
  labels:
    jobset.sigs.k8s.io/global-replicas: "1"
    jobset.sigs.k8s.io/group-name: default
    jobset.sigs.k8s.io/group-replicas: "1"
    jobset.sigs.k8s.io/job-global-index: "0"
    jobset.sigs.k8s.io/job-group-index: "0"
    jobset.sigs.k8s.io/job-index: "0"
    jobset.sigs.k8s.io/job-key: d05eabad032f2b1ade624a8beafc36223c6afc19
    jobset.sigs.k8s.io/jobset-name: w
    jobset.sigs.k8s.io/jobset-uid: <JobSet w>
    jobset.sigs.k8s.io/replicatedjob-name: node
    jobset.sigs.k8s.io/replicatedjob-replicas: "1"
    jobset.sigs.k8s.io/restart-attempt: "0"
  annotations:
    jobset.sigs.k8s.io/global-replicas: "1"
    jobset.sigs.k8s.io/group-name: default
    jobset.sigs.k8s.io/group-replicas: "1"
    jobset.sigs.k8s.io/job-global-index: "0"
    jobset.sigs.k8s.io/job-group-index: "0"
    jobset.sigs.k8s.io/job-index: "0"
    jobset.sigs.k8s.io/job-key: d05eabad032f2b1ade624a8beafc36223c6afc19
    jobset.sigs.k8s.io/jobset-name: w
    jobset.sigs.k8s.io/jobset-uid: <JobSet w>
    jobset.sigs.k8s.io/replicatedjob-name: node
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
  parallelism: 3
  completions: 3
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
        jobset.sigs.k8s.io/global-replicas: "1"
        jobset.sigs.k8s.io/group-name: default
        jobset.sigs.k8s.io/group-replicas: "1"
        jobset.sigs.k8s.io/job-global-index: "0"
        jobset.sigs.k8s.io/job-group-index: "0"
        jobset.sigs.k8s.io/job-index: "0"
        jobset.sigs.k8s.io/job-key: d05eabad032f2b1ade624a8beafc36223c6afc19
        jobset.sigs.k8s.io/jobset-name: w
        jobset.sigs.k8s.io/jobset-uid: <JobSet w>
        jobset.sigs.k8s.io/replicatedjob-name: node
        jobset.sigs.k8s.io/replicatedjob-replicas: "1"
        jobset.sigs.k8s.io/restart-attempt: "0"
        podmuster.io/gang: workload
      annotations:
        jobset.sigs.k8s.io/global-replicas: "1"
        jobset.sigs.k8s.io/group-name: default
        jobset.sigs.k8s.io/group-replicas: "1"
        jobset.sigs.k8s.io/job-global-index: "0"
        jobset.sigs.k8s.io/job-group-index: "0"
        jobset.sigs.k8s.io/job-index: "0"
        jobset.sigs.k8s.io/job-key: d05eabad032f2b1ade624a8beafc36223c6afc19
        jobset.sigs.k8s.io/jobset-name: w
        jobset.sigs.k8s.io/jobset-uid: <JobSet w>
        jobset.sigs.k8s.io/replicatedjob-name: node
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
    jobset.sigs.k8s.io/global-replicas: "1"
    jobset.sigs.k8s.io/group-name: default
    jobset.sigs.k8s.io/group-replicas: "1"
    jobset.sigs.k8s.io/job-global-index: "0"
    jobset.sigs.k8s.io/job-group-index: "0"
    jobset.sigs.k8s.io/job-index: "0"
    jobset.sigs.k8s.io/job-key: d05eabad032f2b1ade624a8beafc36223c6afc19
    jobset.sigs.k8s.io/jobset-name: w
    jobset.sigs.k8s.io/jobset-uid: <JobSet w>
    jobset.sigs.k8s.io/priority: "0"
    jobset.sigs.k8s.io/replicatedjob-name: node
    jobset.sigs.k8s.io/replicatedjob-replicas: "1"
    jobset.sigs.k8s.io/restart-attempt: "0"
    podmuster.io/gang: workload
  annotations:
    batch.kubernetes.io/job-completion-index: "0"
    jobset.sigs.k8s.io/global-replicas: "1"
    jobset.sigs.k8s.io/group-name: default
    jobset.sigs.k8s.io/group-replicas: "1"
    jobset.sigs.k8s.io/job-global-index: "0"
    jobset.sigs.k8s.io/job-group-index: "0"
    jobset.sigs.k8s.io/job-index: "0"
    jobset.sigs.k8s.io/job-key: d05eabad032f2b1ade624a8beafc36223c6afc19
    jobset.sigs.k8s.io/jobset-name: w
    jobset.sigs.k8s.io/jobset-uid: <JobSet w>
    jobset.sigs.k8s.io/replicatedjob-name: node
    jobset.sigs.k8s.io/replicatedjob-replicas: "1"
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
    jobset.sigs.k8s.io/global-replicas: "1"
    jobset.sigs.k8s.io/group-name: default
    jobset.sigs.k8s.io/group-replicas: "1"
    jobset.sigs.k8s.io/job-global-index: "0"
    jobset.sigs.k8s.io/job-group-index: "0"
    jobset.sigs.k8s.io/job-index: "0"
    jobset.sigs.k8s.io/job-key: d05eabad032f2b1ade624a8beafc36223c6afc19
    jobset.sigs.k8s.io/jobset-name: w
    jobset.sigs.k8s.io/jobset-uid: <JobSet w>
    jobset.sigs.k8s.io/priority: "0"
    jobset.sigs.k8s.io/replicatedjob-name: node
    jobset.sigs.k8s.io/replicatedjob-replicas: "1"
    jobset.sigs.k8s.io/restart-attempt: "0"
    podmuster.io/gang: workload
  annotations:
    batch.kubernetes.io/job-completion-index: "1"
    jobset.sigs.k8s.io/global-replicas: "1"
    jobset.sigs.k8s.io/group-name: default
    jobset.sigs.k8s.io/group-replicas: "1"
    jobset.sigs.k8s.io/job-global-index: "0"
    jobset.sigs.k8s.io/job-group-index: "0"
    jobset.sigs.k8s.io/job-index: "0"
    jobset.sigs.k8s.io/job-key: d05eabad032f2b1ade624a8beafc36223c6afc19
    jobset.sigs.k8s.io/jobset-name: w
    jobset.sigs.k8s.io/jobset-uid: <JobSet w>
    jobset.sigs.k8s.io/replicatedjob-name: node
    jobset.sigs.k8s.io/replicatedjob-replicas: "1"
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
  name: w-node-0-2-a
  uid: <Pod w-node-0-2-a>
  labels:
    app: w
    batch.kubernetes.io/controller-uid: <Job w-node-0>
    batch.kubernetes.io/job-completion-index: "2"
    batch.kubernetes.io/job-name: w-node-0
    controller-uid: <Job w-node-0>
    job-name: w-node-0
    jobset.sigs.k8s.io/global-replicas: "1"
    jobset.sigs.k8s.io/group-name: default
    jobset.sigs.k8s.io/group-replicas: "1"
    jobset.sigs.k8s.io/job-global-index: "0"
    jobset.sigs.k8s.io/job-group-index: "0"
    jobset.sigs.k8s.io/job-index: "0"
    jobset.sigs.k8s.io/job-key: d05eabad032f2b1ade624a8beafc36223c6afc19
    jobset.sigs.k8s.io/jobset-name: w
    jobset.sigs.k8s.io/jobset-uid: <JobSet w>
    jobset.sigs.k8s.io/priority: "0"
    jobset.sigs.k8s.io/replicatedjob-name: node
    jobset.sigs.k8s.io/replicatedjob-replicas: "1"
    jobset.sigs.k8s.io/restart-attempt: "0"
    podmuster.io/gang: workload
  annotations:
    batch.kubernetes.io/job-completion-index: "2"
    jobset.sigs.k8s.io/global-replicas: "1"
    jobset.sigs.k8s.io/group-name: default
    jobset.sigs.k8s.io/group-replicas: "1"
    jobset.sigs.k8s.io/job-global-index: "0"
    jobset.sigs.k8s.io/job-group-index: "0"
    jobset.sigs.k8s.io/job-index: "0"
    jobset.sigs.k8s.io/job-key: d05eabad032f2b1ade624a8beafc36223c6afc19
    jobset.sigs.k8s.io/jobset-name: w
    jobset.sigs.k8s.io/jobset-uid: <JobSet w>
    jobset.sigs.k8s.io/replicatedjob-name: node
    jobset.sigs.k8s.io/replicatedjob-replicas: "1"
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
  hostname: w-node-0-2
  subdomain: w
  schedulerName: scheduler-plugins-scheduler
