apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata: {name: prefill}
spec:
  leaderWorkerTemplate:
    size: 2
    workerTemplate:
      spec:
        volumes: [{name: cache, emptyDir: {}}]
        containers:
          - name: server
            image: server:1
            volumeMounts: [{name: cache, mountPath: /cache}]
