# minimums: 2
apiVersion: flux-framework.org/v1alpha2
kind: MiniCluster
metadata: {name: w}
spec:
  size: 3
  minSize: 2
  pod: {schedulerName: volcano, labels: {podmuster.io/gang: workload}}
  containers: [{image: app, command: train}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: w, ownerReferences: [{kind: MiniCluster, name: w}]}
spec:
  completionMode: Indexed
  parallelism: 3
  completions: 3
  template:
    metadata: {labels: {podmuster.io/gang: workload, app: flux-operator, hpa-selector: w}}
    spec: {schedulerName: volcano, restartPolicy: OnFailure, containers: [{name: w, image: app}]}
