apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainingRuntime
metadata: {name: $NAME}
spec:
  mlPolicy: {numNodes: 1, torch: {}}
  template:
    spec:
      failurePolicy: {maxRestarts: $RESTARTS}
      replicatedJobs:
        - name: node
          template:
            metadata: {labels: {trainer.kubeflow.org/trainjob-ancestor-step: trainer}}
            spec: {backoffLimit: $RETRIES, template: $TASK($UNIT)}
---
apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainJob
metadata: {name: $NAME, labels: $LABELS}
spec:
  suspend: $SUSPEND
  runtimeRef: {kind: TrainingRuntime, name: $NAME}
  trainer: {numNodes: $UNITS}
