# Written by `make interop RECORD=1`. Do not edit.
---
apiVersion: kubeflow.org/v2beta1
kind: MPIJob
metadata:
  name: w
  uid: <MPIJob w>
spec:
  launcherCreationPolicy: AtStartup
  mpiImplementation: OpenMPI
  mpiReplicaSpecs:
    Launcher:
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
    Worker:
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
          restartPolicy: Never
          schedulerName: scheduler-plugins-scheduler
  runLauncherAsWorker: false
  slotsPerWorker: 1
  sshAuthMountPath: /root/.ssh
---
apiVersion: batch/v1
kind: Job
metadata:
  name: w-launcher
  uid: <Job w-launcher>
  labels:
    app: w
  ownerReferences:
  - apiVersion: kubeflow.org/v2beta1
    kind: MPIJob
    name: w
    uid: <MPIJob w>
    controller: true
    blockOwnerDeletion: true
spec:
  parallelism: 1
  completions: 1
  backoffLimit: 6
  selector:
    matchLabels:
      batch.kubernetes.io/controller-uid: <Job w-launcher>
  manualSelector: false
  template:
    metadata:
      labels:
        app: w
        batch.kubernetes.io/controller-uid: <Job w-launcher>
        batch.kubernetes.io/job-name: w-launcher
        controller-uid: <Job w-launcher>
        job-name: w-launcher
        podmuster.io/gang: workload
        training.kubeflow.org/job-name: w
        training.kubeflow.org/job-role: launcher
        training.kubeflow.org/operator-name: mpi-operator
      ownerReferences:
      - apiVersion: kubeflow.org/v2beta1
        kind: MPIJob
        name: w
        uid: <MPIJob w>
        controller: true
        blockOwnerDeletion: true
    spec:
      containers:
      - name: main
        image: app
        resources:
          requests:
            cpu: 10m
      restartPolicy: OnFailure
      hostname: w-launcher
      subdomain: w
      schedulerName: scheduler-plugins-scheduler
  completionMode: NonIndexed
  suspend: false
  podReplacementPolicy: Failed
---
apiVersion: v1
kind: Pod
metadata:
  name: w-worker-0
  uid: <Pod w-worker-0>
  labels:
    app: w
    podmuster.io/gang: workload
    training.kubeflow.org/job-name: w
    training.kubeflow.org/job-role: worker
    training.kubeflow.org/operator-name: mpi-operator
    training.kubeflow.org/replica-index: "0"
  ownerReferences:
  - apiVersion: kubeflow.org/v2beta1
    kind: MPIJob
    name: w
    uid: <MPIJob w>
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
  hostname: w-worker-0
  subdomain: w
  schedulerName: scheduler-plugins-scheduler
---
apiVersion: v1
kind: Pod
metadata:
  name: w-worker-1
  uid: <Pod w-worker-1>
  labels:
    app: w
    podmuster.io/gang: workload
    training.kubeflow.org/job-name: w
    training.kubeflow.org/job-role: worker
    training.kubeflow.org/operator-name: mpi-operator
    training.kubeflow.org/replica-index: "1"
  ownerReferences:
  - apiVersion: kubeflow.org/v2beta1
    kind: MPIJob
    name: w
    uid: <MPIJob w>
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
  hostname: w-worker-1
  subdomain: w
  schedulerName: scheduler-plugins-scheduler
---
apiVersion: v1
kind: Pod
metadata:
  name: w-launcher-a
  uid: <Pod w-launcher-a>
  labels:
    app: w
    batch.kubernetes.io/controller-uid: <Job w-launcher>
    batch.kubernetes.io/job-name: w-launcher
    controller-uid: <Job w-launcher>
    job-name: w-launcher
    podmuster.io/gang: workload
    training.kubeflow.org/job-name: w
    training.kubeflow.org/job-role: launcher
    training.kubeflow.org/operator-name: mpi-operator
  ownerReferences:
  - apiVersion: batch/v1
    kind: Job
    name: w-launcher
    uid: <Job w-launcher>
    controller: true
    blockOwnerDeletion: true
spec:
  containers:
  - name: main
    image: app
    resources:
      requests:
        cpu: 10m
  restartPolicy: OnFailure
  hostname: w-launcher
  subdomain: w
  schedulerName: scheduler-plugins-scheduler
