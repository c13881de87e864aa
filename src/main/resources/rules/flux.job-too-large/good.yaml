apiVersion: ensemble.flux-framework.org/v1alpha1
kind: Ensemble
metadata: {name: sweep}
spec:
  members:
    - minicluster:
        spec: {size: 2, minSize: 1, maxSize: 4, containers: [{image: "solver:1"}]}
      ensemble: |
        jobs: [{name: sim, command: solve, nodes: 2}]
        rules:
          - {trigger: start, action: {name: submit, label: sim}}
