apiVersion: ensemble.flux-framework.org/v1alpha1
kind: Ensemble
metadata: {name: sweep}
spec:
  members:
    - minicluster:
        spec: {size: 4, minSize: 2, containers: [{image: "solver:1"}]}
      ensemble: |
        jobs: [{name: sim, command: solve}]
        rules:
          - {trigger: metric, name: mean.sim-pending, when: "< 1", action: {name: shrink, repetitions: 2}}
