# minimums: 2
apiVersion: kubeflow.org/v1
kind: PaddleJob
metadata: {name: w}
spec:
  paddleReplicaSpecs:
    Master:
      replicas: 1
      template:
        metadata: {labels: {podmuster.io/gang: workload}}
        spec: {schedulerName: volcano, containers: [{name: paddle, image: app}]}
    Worker:
      replicas: 1
      template:
        metadata: {labels: {podmuster.io/gang: workload}}
        spec: {schedulerName: volcano, containers: [{name: paddle, image: app}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: w-master-0
  labels: {podmuster.io/gang: workload, training.kubeflow.org/replica-type: master, training.kubeflow.org/replica-index: '0'}
  ownerReferences: [{kind: PaddleJob, name: w}]
spec: {schedulerName: volcano, containers: [{name: paddle, image: app}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: w-worker-0
  labels: {podmuster.io/gang: workload, training.kubeflow.org/replica-type: worker, training.kubeflow.org/replica-index: '0'}
  ownerReferences: [{kind: PaddleJob, name: w}]
spec: {schedulerName: volcano, containers: [{name: paddle, image: app}]}
