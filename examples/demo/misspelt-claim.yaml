# The container asks for "gpus", but the pod's claim is named "gpu".
apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata:
  name: prefill
spec:
  leaderWorkerTemplate:
    size: 2
    workerTemplate:
      spec:
        resourceClaims:
          - name: gpu
            resourceClaimTemplateName: eight-gpus
        containers:
          - name: server
            image: registry.example.com/serve:1
            resources:
              claims:
                - name: gpus
