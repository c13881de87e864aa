apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainJob
metadata: {name: $NAME}
spec:
  runtimeRef: {name: torch-distributed}
  trainer: {numNodes: $UNITS, resourcesPerNode: {limits: {$GPU: $UNIT}}}
