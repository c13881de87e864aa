apiVersion: resource.nvidia.com/v1beta1
kind: ComputeDomain
metadata: {name: fabric}
spec:
  numNodes: 4
  channel: {resourceClaimTemplate: {name: fabric}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: train}
spec:
  parallelism: 2
  completions: 2
  template:
    spec:
      restartPolicy: Never
      resourceClaims: [{name: channel, resourceClaimTemplateName: fabric}]
      containers:
        - {name: main, image: trainer:1, resources: {claims: [{name: channel}]}}
