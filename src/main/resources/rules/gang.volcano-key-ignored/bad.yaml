apiVersion: v1
kind: Pod
metadata:
  name: member-0
  annotations: {scheduling.volcano.sh/group-name: train}
spec:
  schedulerName: volcano
  containers: [{name: main, image: trainer:1}]
