apiVersion: resource.k8s.io/v1
kind: DeviceClass
metadata: {name: selected.example.com}
spec:
  selectors:
    - cel: {expression: 'device.driver == "gpu.example.com" && device.attributes["gpu.example.com"].type == "gpu"'}
---
apiVersion: resource.k8s.io/v1
kind: ResourceClaimTemplate
metadata: {name: large-gpus}
spec:
  spec:
    devices:
      requests:
        - name: gpu
          exactly:
            deviceClassName: selected.example.com
            count: 8
            selectors:
              - cel: {expression: 'device.capacity["gpu.example.com"].memory.isGreaterThan(quantity("64Gi"))'}
