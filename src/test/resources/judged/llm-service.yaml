apiVersion: serving.kserve.io/v1alpha2
kind: LLMInferenceService
metadata: {name: w}
spec:
  replicas: 2
  parallelism: {tensor: 2, data: 8, dataLocal: 2}
  template: {containers: [{name: main, volumeMounts: [{name: dshm, mountPath: /dev/shm}], resources: {limits: {nvidia.com/gpu: 4}}}]}
  worker: {containers: [{name: main, resources: {limits: {nvidia.com/gpu: 8}}}]}
  prefill: {replicas: 3}
