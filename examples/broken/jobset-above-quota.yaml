# The JobSet needs 32 GPUs at once, and its queue has 16. That is a warning, since quota can grow.
apiVersion: kueue.x-k8s.io/v1beta2
kind: ResourceFlavor
metadata:
  name: h100
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: ClusterQueue
metadata:
  name: research
spec:
  namespaceSelector: {}
  resourceGroups:
    - coveredResources: [nvidia.com/gpu]
      flavors:
        - name: h100
          resources:
            - name: nvidia.com/gpu
              nominalQuota: 16
---
apiVersion: kueue.x-k8s.io/v1beta2
kind: LocalQueue
metadata:
  name: training
spec:
  clusterQueue: research
---
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata:
  name: pretrain
  labels:
    kueue.x-k8s.io/queue-name: training
spec:
  replicatedJobs:
    - name: node
      template:
        spec:
          completions: 4
          parallelism: 4
          template:
            spec:
              containers:
                - name: trainer
                  image: registry.example.com/trainer:1.0
                  resources:
                    limits:
                      nvidia.com/gpu: 8
