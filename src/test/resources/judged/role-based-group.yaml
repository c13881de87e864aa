apiVersion: workloads.x-k8s.io/v1alpha2
kind: RoleBasedGroup
metadata: {name: w}
spec:
  roleTemplates:
    - name: engine
      template: {spec: {containers: [{name: main, image: app, resources: {limits: {cpu: 2}}}]}}
  roles:
    - name: router
      dependencies: [decode]
      standalonePattern: {template: {spec: {containers: [{name: main, image: app}]}}}
    - name: decode
      replicas: 2
      leaderWorkerPattern:
        size: 3
        templateRef: {name: engine}
        workerTemplatePatch: {spec: {containers: [{name: main, resources: {requests: {cpu: 1}}}]}}
