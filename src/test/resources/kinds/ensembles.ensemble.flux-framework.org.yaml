# minimums: 2
apiVersion: ensemble.flux-framework.org/v1alpha1
kind: Ensemble
metadata: {name: w}
spec:
  members:
    - ensemble: |
        jobs: [{name: train, command: train, count: 1, nodes: 1}]
        rules: [{trigger: start, action: {name: submit, label: train}}]
      minicluster:
        spec:
          size: 2
          pod: {schedulerName: volcano, labels: {podmuster.io/gang: workload}}
          containers: [{image: app}]
---
apiVersion: flux-framework.org/v1alpha2
kind: MiniCluster
metadata: {name: w-0, ownerReferences: [{kind: Ensemble, name: w}]}
spec:
  size: 2
  pod: {schedulerName: volcano, labels: {podmuster.io/gang: workload}}
  containers: [{image: app}]
---
apiVersion: batch/v1
kind: Job
metadata: {name: w-0, ownerReferences: [{kind: MiniCluster, name: w-0}]}
spec:
  completionMode: Indexed
  parallelism: 2
  completions: 2
  template:
    metadata: {labels: {podmuster.io/gang: workload, app: flux-operator, hpa-selector: w-0}}
    spec: {schedulerName: volcano, restartPolicy: OnFailure, containers: [{name: w-0, image: app}]}
