# This runtime declares the claim, which needs no feature gate.
apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainJob
metadata: {name: tune}
spec:
  runtimeRef: {name: torch-eight-gpus}
