apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: {name: $LANE.example.com}
spec: {}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: two}
spec:
  spec:
    devices:
      requests: [{name: cards, exactly: {deviceClassName: $LANE.example.com, count: 2}}]
