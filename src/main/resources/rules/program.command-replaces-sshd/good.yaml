apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainingRuntime
metadata: {name: mpi}
spec:
  mlPolicy: {numNodes: 1, mpi: {}}
  template:
    spec:
      replicatedJobs:
        - name: launcher
          template:
            metadata:
              labels: {trainer.kubeflow.org/trainjob-ancestor-step: trainer}
            spec:
              template:
                spec:
                  containers:
                    - {name: node, image: solver:1}
        - name: node
          template:
            spec:
              template:
                spec:
                  containers:
                    - {name: node, image: solver:1, command: [/usr/sbin/sshd, -De]}
---
apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainJob
metadata: {name: solve}
spec:
  runtimeRef: {kind: TrainingRuntime, name: mpi}
  trainer: {numNodes: 2, command: [mpirun, solve]}
