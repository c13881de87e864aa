apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: gpus}
spec:
  spec:
    devices:
      requests: [{name: gpu, exactly: {deviceClassName: gpu.example.com, count: 64}}]
---
apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata: {name: prefill}
spec:
  leaderWorkerTemplate:
    size: 8
    workerTemplate:
      spec:
        resourceClaims: [{name: gpu, resourceClaimTemplateName: gpus}]
        containers:
          - {name: server, image: server:1, resources: {claims: [{name: gpu}]}}
