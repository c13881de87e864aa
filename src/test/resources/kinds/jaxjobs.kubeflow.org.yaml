# minimums: 2
apiVersion: kubeflow.org/v1
kind: JAXJob
metadata: {name: w}
spec:
  jaxReplicaSpecs:
    Worker:
      replicas: 2
      template:
        metadata: {labels: {podmuster.io/gang: workload}}
        spec: {schedulerName: volcano, containers: [{name: jax, image: app}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: w-worker-0
  labels: {podmuster.io/gang: workload, training.kubeflow.org/replica-type: worker, training.kubeflow.org/replica-index: '0'}
  ownerReferences: [{kind: JAXJob, name: w}]
spec: {schedulerName: volcano, containers: [{name: jax, image: app}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: w-worker-1
  labels: {podmuster.io/gang: workload, training.kubeflow.org/replica-type: worker, training.kubeflow.org/replica-index: '1'}
  ownerReferences: [{kind: JAXJob, name: w}]
spec: {schedulerName: volcano, containers: [{name: jax, image: app}]}
