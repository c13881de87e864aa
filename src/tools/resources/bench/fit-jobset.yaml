# Two roles, with a selector, a toleration, anti-affinity and a claim with CEL selectors.
apiVersion: jobset.x-k8s.io/v1alpha2
kind: JobSet
metadata: {name: fitted}
spec:
  replicatedJobs:
    - name: driver
      template:
        spec:
          template:
            metadata:
              labels: {podmuster.io/gang: workload}
            spec:
              schedulerName: scheduler-plugins-scheduler
              nodeSelector: {example.com/bench: large}
              tolerations: [{key: example.com/gpu, operator: Exists}]
              resourceClaims: [{name: gpus, resourceClaimTemplateName: large-gpus}]
              containers:
                - {name: main, image: trainer:1, resources: {requests: {cpu: "4", memory: 16Gi}, claims: [{name: gpus}]}}
    - name: workers
      template:
        spec:
          parallelism: 512
          completions: 512
          template:
            metadata:
              labels: {app: fitted, podmuster.io/gang: workload}
            spec:
              schedulerName: scheduler-plugins-scheduler
              nodeSelector: {example.com/bench: large}
              tolerations: [{key: example.com/gpu, operator: Exists}]
              affinity:
                podAntiAffinity:
                  requiredDuringSchedulingIgnoredDuringExecution:
                    - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: fitted}}}
              resourceClaims: [{name: gpus, resourceClaimTemplateName: large-gpus}]
              containers:
                - {name: main, image: trainer:1, resources: {requests: {cpu: "96", memory: 1Ti}, claims: [{name: gpus}]}}
