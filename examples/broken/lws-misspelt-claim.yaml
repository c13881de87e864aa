# The pod declares "gpus" and the container uses "gpu". No pod would ever be created.
apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata:
  name: prefill
spec:
  leaderWorkerTemplate:
    size: 4
    workerTemplate:
      spec:
        resourceClaims:
          - name: gpus
            resourceClaimTemplateName: one-gpu
        containers:
          - name: server
            image: registry.example.com/server:1.0
            resources:
              claims:
                - name: gpu
