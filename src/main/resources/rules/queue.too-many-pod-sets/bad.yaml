apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: shards
  labels: {kueue.x-k8s.io/queue-name: training}
spec:
  headGroupSpec:
    template: {spec: {containers: [{name: ray, image: ray:1}]}}
  workerGroupSpecs:
    - {groupName: s0, replicas: 1, template: {spec: {containers: [{name: ray, image: ray:1}]}}}
    - {groupName: s1, replicas: 1, template: {spec: {containers: [{name: ray, image: ray:1}]}}}
    - {groupName: s2, replicas: 1, template: {spec: {containers: [{name: ray, image: ray:1}]}}}
    - {groupName: s3, replicas: 1, template: {spec: {containers: [{name: ray, image: ray:1}]}}}
    - {groupName: s4, replicas: 1, template: {spec: {containers: [{name: ray, image: ray:1}]}}}
    - {groupName: s5, replicas: 1, template: {spec: {containers: [{name: ray, image: ray:1}]}}}
    - {groupName: s6, replicas: 1, template: {spec: {containers: [{name: ray, image: ray:1}]}}}
    - {groupName: s7, replicas: 1, template: {spec: {containers: [{name: ray, image: ray:1}]}}}
    - {groupName: s8, replicas: 1, template: {spec: {containers: [{name: ray, image: ray:1}]}}}
    - {groupName: s9, replicas: 1, template: {spec: {containers: [{name: ray, image: ray:1}]}}}
    - {groupName: s10, replicas: 1, template: {spec: {containers: [{name: ray, image: ray:1}]}}}
    - {groupName: s11, replicas: 1, template: {spec: {containers: [{name: ray, image: ray:1}]}}}
    - {groupName: s12, replicas: 1, template: {spec: {containers: [{name: ray, image: ray:1}]}}}
    - {groupName: s13, replicas: 1, template: {spec: {containers: [{name: ray, image: ray:1}]}}}
    - {groupName: s14, replicas: 1, template: {spec: {containers: [{name: ray, image: ray:1}]}}}
    - {groupName: s15, replicas: 1, template: {spec: {containers: [{name: ray, image: ray:1}]}}}
    - {groupName: s16, replicas: 1, template: {spec: {containers: [{name: ray, image: ray:1}]}}}
    - {groupName: s17, replicas: 1, template: {spec: {containers: [{name: ray, image: ray:1}]}}}
