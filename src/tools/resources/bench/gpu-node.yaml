# A node with room for one pod of lws.yaml or trainjob.yaml. NAME stands for its name.
apiVersion: v1
kind: Node
metadata: {name: NAME, labels: {example.com/bench: reviews, kubernetes.io/hostname: NAME}}
status: {capacity: {cpu: "192", memory: 2Ti, ephemeral-storage: 3Ti, pods: "110", nvidia.com/gpu: "8"}}
---
apiVersion: resource.k8s.io/v1
kind: ResourceSlice
metadata: {name: NAME, labels: {example.com/bench: reviews}}
spec:
  driver: gpu.example.com
  nodeName: NAME
  pool: {name: NAME, generation: 1, resourceSliceCount: 1}
  devices: [{name: a}, {name: b}, {name: c}, {name: d}, {name: e}, {name: f}, {name: g}, {name: h}]
