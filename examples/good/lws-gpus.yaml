# Two replicas of four pods. Each replica is a gang, and each pod gets a GPU of its own.
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata:
  name: one-gpu
spec:
  spec:
    devices:
      requests:
        - name: gpu
          exactly:
            deviceClassName: gpu.nvidia.com
---
apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata:
  name: decode
spec:
  replicas: 2
  leaderWorkerTemplate:
    size: 4
    workerTemplate:
      metadata:
        labels:
          podmuster.io/gang: replica
      spec:
        schedulerName: volcano
        resourceClaims:
          - name: gpu
            resourceClaimTemplateName: one-gpu
        containers:
          - name: server
            image: registry.example.com/server:1.0
            resources:
              claims:
                - name: gpu
