apiVersion: v1
kind: Node
metadata:
  name: gpu-0
  labels: {example.com/rack: a, example.com/block: x}
status:
  allocatable: {cpu: "64", nvidia.com/gpu: "8"}
---
apiVersion: v1
kind: Node
metadata:
  name: gpu-1
  labels: {example.com/rack: b, example.com/block: x}
status:
  allocatable: {cpu: "64", nvidia.com/gpu: "8"}
---
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata:
  name: train
  annotations: {alpha.jobset.sigs.k8s.io/exclusive-topology: example.com/block}
spec:
  replicatedJobs:
    - name: workers
      template:
        spec:
          parallelism: 2
          completions: 2
          template:
            spec:
              containers:
                - {name: main, image: trainer:1, resources: {limits: {nvidia.com/gpu: 8}}}
