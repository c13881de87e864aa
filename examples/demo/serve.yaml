# Two replicas of a leader and two workers. The one label makes each replica a gang.
apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata:
  name: serve
spec:
  replicas: 2
  groupIdentity: Hash
  leaderWorkerTemplate:
    size: 3
    workerTemplate:
      metadata:
        labels:
          podmuster.io/gang: replica
      spec:
        containers:
          - name: server
            image: registry.example.com/serve:1
