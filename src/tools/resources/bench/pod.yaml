# The leader of a LeaderWorkerSet that asks for a gang, with the API server's defaults. Its review is 5.7 kB.
kind: Pod
apiVersion: v1
metadata:
  name: chat-7
  generateName: chat-
  namespace: team-a
  labels:
    app: chat
    apps.kubernetes.io/pod-index: "7"
    controller-revision-hash: chat-7c9d6b5f48
    leaderworkerset.sigs.k8s.io/name: chat
    leaderworkerset.sigs.k8s.io/template-revision-hash: 6d4b8f7c95
    leaderworkerset.sigs.k8s.io/worker-index: "0"
    podmuster.io/gang: replica
    statefulset.kubernetes.io/pod-name: chat-7
  annotations:
    leaderworkerset.sigs.k8s.io/size: "4"
  ownerReferences:
    - {apiVersion: apps/v1, kind: StatefulSet, name: chat, uid: 5e2a9c14-83b7-4f60-a1d9-7c3e0b6f2d48, controller: true, blockOwnerDeletion: true}
spec:
  volumes:
    - {name: weights, emptyDir: {}}
    - {name: shm, emptyDir: {medium: Memory, sizeLimit: 16Gi}}
  initContainers:
    - name: fetch
      image: registry.example.com/fetch:2.1
      args: [--model=large-70b, --to=/weights]
      resources: {requests: {cpu: "2", memory: 4Gi}}
      volumeMounts: [{name: weights, mountPath: /weights}]
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      imagePullPolicy: IfNotPresent
  containers:
    - name: server
      image: registry.example.com/server:0.9.2
      command: [serve, --model=/weights, --tensor-parallel-size=8, --pipeline-parallel-size=$(LWS_GROUP_SIZE)]
      ports: [{name: http, containerPort: 8000, protocol: TCP}]
      env:
        - {name: HEAD, value: "$(LWS_LEADER_ADDRESS):6379"}
        - {name: NCCL_DEBUG, value: WARN}
        - {name: NCCL_SOCKET_IFNAME, value: eth0}
        - {name: TOKEN, valueFrom: {secretKeyRef: {name: models, key: token}}}
      resources:
        limits: {memory: 256Gi, nvidia.com/gpu: "8"}
        requests: {cpu: "32", memory: 256Gi, nvidia.com/gpu: "8"}
      volumeMounts: [{name: weights, mountPath: /weights}, {name: shm, mountPath: /dev/shm}]
      readinessProbe: {httpGet: {path: /health, port: 8000, scheme: HTTP}, timeoutSeconds: 1, periodSeconds: 10, successThreshold: 1, failureThreshold: 3}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      imagePullPolicy: IfNotPresent
  restartPolicy: Always
  terminationGracePeriodSeconds: 30
  dnsPolicy: ClusterFirst
  serviceAccountName: default
  serviceAccount: default
  securityContext: {}
  hostname: chat-7
  subdomain: chat
  schedulerName: scheduler-plugins-scheduler
  tolerations:
    - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
    - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
  enableServiceLinks: true
status: {}
