apiVersion: workloads.x-k8s.io/v1alpha2
kind: RoleBasedGroup
metadata: {name: serve}
spec:
  roles:
    - name: router
      dependencies: [decoder]
      standalonePattern:
        template: {spec: {containers: [{name: main, image: router:1}]}}
    - name: decode
      standalonePattern:
        template: {spec: {containers: [{name: main, image: engine:1}]}}
