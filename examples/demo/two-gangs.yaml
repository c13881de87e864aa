# LWS's own gang and Podmuster's both claim the same pods.
apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata:
  name: decode
spec:
  scheduling: {}
  leaderWorkerTemplate:
    size: 2
    workerTemplate:
      metadata:
        labels:
          podmuster.io/gang: replica
      spec:
        containers:
          - name: server
            image: registry.example.com/serve:1
