apiVersion: trainer.kubeflow.org/v1alpha1
kind: TrainJob
metadata: {name: tune}
spec:
  runtimeRef: {name: torch}
  trainer:
    resourceClaimsPerNode: [{name: gpu, resourceClaimTemplateName: eight-gpus}]
