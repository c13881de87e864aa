kinds:
  - group: kubeflow.org
    version: v1
    kind: TFJob
    plural: tfjobs
    podSets:
      - each: spec.tfReplicaSpecs
        count: replicas
        template: template
    pods:
      role: training.kubeflow.org/replica-type
      index: training.kubeflow.org/replica-index
    suspend: spec.runPolicy.suspend
    runsToCompletion: true
