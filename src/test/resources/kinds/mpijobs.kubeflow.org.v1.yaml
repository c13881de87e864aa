# minimums: 3
apiVersion: kubeflow.org/v1
kind: MPIJob
metadata: {name: w}
spec:
  mpiReplicaSpecs:
    Launcher:
      replicas: 1
      template:
        metadata: {labels: {podmuster.io/gang: workload}}
        spec: {schedulerName: volcano, containers: [{name: mpi, image: app}]}
    Worker:
      replicas: 2
      template:
        metadata: {labels: {podmuster.io/gang: workload}}
        spec: {schedulerName: volcano, containers: [{name: mpi, image: app}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: w-launcher
  labels: {podmuster.io/gang: workload, training.kubeflow.org/replica-type: launcher}
  ownerReferences: [{kind: MPIJob, name: w}]
spec: {schedulerName: volcano, containers: [{name: mpi, image: app}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: w-worker-0
  labels: {podmuster.io/gang: workload, training.kubeflow.org/replica-type: worker}
  ownerReferences: [{kind: MPIJob, name: w}]
spec: {schedulerName: volcano, containers: [{name: mpi, image: app}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: w-worker-1
  labels: {podmuster.io/gang: workload, training.kubeflow.org/replica-type: worker}
  ownerReferences: [{kind: MPIJob, name: w}]
spec: {schedulerName: volcano, containers: [{name: mpi, image: app}]}
