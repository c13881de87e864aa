# 2 PodGroups, each with a minimum of 3. Roles by rank: leader, worker, worker.
apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata: {name: serve}
spec:
  replicas: 2
  leaderWorkerTemplate:
    size: 3
    workerTemplate:
      metadata:
        labels: {podmuster.io/gang: replica}
      spec:
        schedulerName: volcano
        containers:
          - name: server
            image: nginx:1.28
            resources: {requests: {cpu: 100m}}
