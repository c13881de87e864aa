# minimums: 3
apiVersion: kubeflow.org/v1
kind: XGBoostJob
metadata: {name: w}
spec:
  xgbReplicaSpecs:
    Master:
      replicas: 1
      template:
        metadata: {labels: {podmuster.io/gang: workload}}
        spec: {schedulerName: volcano, containers: [{name: xgboost, image: app}]}
    Worker:
      replicas: 2
      template:
        metadata: {labels: {podmuster.io/gang: workload}}
        spec: {schedulerName: volcano, containers: [{name: xgboost, image: app}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: w-master-0
  labels: {podmuster.io/gang: workload, training.kubeflow.org/replica-type: master, training.kubeflow.org/replica-index: '0'}
  ownerReferences: [{kind: XGBoostJob, name: w}]
spec: {schedulerName: volcano, containers: [{name: xgboost, image: app}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: w-worker-0
  labels: {podmuster.io/gang: workload, training.kubeflow.org/replica-type: worker, training.kubeflow.org/replica-index: '0'}
  ownerReferences: [{kind: XGBoostJob, name: w}]
spec: {schedulerName: volcano, containers: [{name: xgboost, image: app}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: w-worker-1
  labels: {podmuster.io/gang: workload, training.kubeflow.org/replica-type: worker, training.kubeflow.org/replica-index: '1'}
  ownerReferences: [{kind: XGBoostJob, name: w}]
spec: {schedulerName: volcano, containers: [{name: xgboost, image: app}]}
