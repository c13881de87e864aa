# minimums: 4
apiVersion: kubeflow.org/v1
kind: TFJob
metadata: {name: w}
spec:
  tfReplicaSpecs:
    Chief:
      replicas: 1
      template:
        metadata: {labels: {podmuster.io/gang: workload}}
        spec: {schedulerName: volcano, containers: [{name: tensorflow, image: app}]}
    PS:
      replicas: 1
      template:
        metadata: {labels: {podmuster.io/gang: workload}}
        spec: {schedulerName: volcano, containers: [{name: tensorflow, image: app}]}
    Worker:
      replicas: 2
      template:
        metadata: {labels: {podmuster.io/gang: workload}}
        spec: {schedulerName: volcano, containers: [{name: tensorflow, image: app}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: w-chief-0
  labels: {podmuster.io/gang: workload, training.kubeflow.org/replica-type: chief, training.kubeflow.org/replica-index: '0'}
  ownerReferences: [{kind: TFJob, name: w}]
spec: {schedulerName: volcano, containers: [{name: tensorflow, image: app}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: w-ps-0
  labels: {podmuster.io/gang: workload, training.kubeflow.org/replica-type: ps, training.kubeflow.org/replica-index: '0'}
  ownerReferences: [{kind: TFJob, name: w}]
spec: {schedulerName: volcano, containers: [{name: tensorflow, image: app}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: w-worker-0
  labels: {podmuster.io/gang: workload, training.kubeflow.org/replica-type: worker, training.kubeflow.org/replica-index: '0'}
  ownerReferences: [{kind: TFJob, name: w}]
spec: {schedulerName: volcano, containers: [{name: tensorflow, image: app}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: w-worker-1
  labels: {podmuster.io/gang: workload, training.kubeflow.org/replica-type: worker, training.kubeflow.org/replica-index: '1'}
  ownerReferences: [{kind: TFJob, name: w}]
spec: {schedulerName: volcano, containers: [{name: tensorflow, image: app}]}
