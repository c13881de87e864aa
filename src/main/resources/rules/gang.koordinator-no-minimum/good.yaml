apiVersion: v1
kind: Pod
metadata:
  name: member-0
  annotations: {gang.scheduling.koordinator.sh/name: train, gang.scheduling.koordinator.sh/min-available: "4"}
spec:
  schedulerName: koord-scheduler
  containers: [{name: main, image: trainer:1}]
