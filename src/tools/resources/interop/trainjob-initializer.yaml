apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainingRuntime
metadata: {name: $NAME}
spec:
  mlPolicy: {numNodes: 1, torch: {}}
  template:
    spec:
      replicatedJobs:
        - name: download
          template:
            spec: {template: $TASK(0)}
        - name: node
          dependsOn: [{name: download, status: Complete}]
          template:
            metadata: {labels: {trainer.kubeflow.org/trainjob-ancestor-step: trainer}}
            spec: {template: $TASK($UNIT)}
---
apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainJob
metadata: {name: $NAME}
spec:
  runtimeRef: {kind: TrainingRuntime, name: $NAME}
  trainer: {numNodes: $UNITS}
