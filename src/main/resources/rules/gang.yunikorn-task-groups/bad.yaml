apiVersion: v1
kind: Pod
metadata:
  name: member-0
  annotations:
    yunikorn.apache.org/task-group-name: workers
    yunikorn.apache.org/task-groups: '[{"name": "workers", "minMember": 4, "minResources": {"cpu": "1"}}]'
spec:
  schedulerName: yunikorn
  containers: [{name: main, image: trainer:1}]
