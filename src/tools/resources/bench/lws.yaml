# Sound, and with a gang, a queue and a claim, so that every family of rules has work.
apiVersion: leaderworkerset.x-k8s.io/v1
kind: LeaderWorkerSet
metadata:
  name: sample
  labels:
    kueue.x-k8s.io/queue-name: gpus
spec:
  replicas: 2
  startupPolicy: LeaderCreated
  rolloutStrategy:
    type: RollingUpdate
    rollingUpdateConfiguration: {maxUnavailable: 1, maxSurge: 0, partition: 0}
  leaderWorkerTemplate:
    size: 4
    restartPolicy: RecreateGroupOnPodRestart
    leaderTemplate:
      metadata:
        labels: {app: chat, podmuster.io/gang: replica}
      spec:
        schedulerName: scheduler-plugins-scheduler
        resourceClaims:
          - {name: gpus, resourceClaimTemplateName: eight-gpus}
        volumes:
          - {name: shm, emptyDir: {medium: Memory, sizeLimit: 16Gi}}
        containers:
          - name: server
            image: registry.example.com/server:0.9.2
            command: [serve, --model=large-70b, --tensor-parallel-size=8, --pipeline-parallel-size=$(LWS_GROUP_SIZE)]
            ports:
              - {name: http, containerPort: 8000, protocol: TCP}
            env:
              - {name: NCCL_DEBUG, value: WARN}
              - {name: TOKEN, valueFrom: {secretKeyRef: {name: models, key: token}}}
            resources:
              requests: {cpu: "32", memory: 256Gi}
              limits: {memory: 256Gi}
              claims: [{name: gpus}]
            volumeMounts:
              - {name: shm, mountPath: /dev/shm}
            readinessProbe:
              httpGet: {path: /health, port: 8000}
              periodSeconds: 10
    workerTemplate:
      metadata:
        labels: {app: chat, podmuster.io/gang: replica}
      spec:
        schedulerName: scheduler-plugins-scheduler
        resourceClaims:
          - {name: gpus, resourceClaimTemplateName: eight-gpus}
        volumes:
          - {name: shm, emptyDir: {medium: Memory, sizeLimit: 16Gi}}
        containers:
          - name: worker
            image: registry.example.com/server:0.9.2
            command: [work, "--head=$(LWS_LEADER_ADDRESS):6379"]
            env:
              - {name: NCCL_DEBUG, value: WARN}
              - {name: TOKEN, valueFrom: {secretKeyRef: {name: models, key: token}}}
            resources:
              requests: {cpu: "32", memory: 256Gi}
              limits: {memory: 256Gi}
              claims: [{name: gpus}]
            volumeMounts:
              - {name: shm, mountPath: /dev/shm}
