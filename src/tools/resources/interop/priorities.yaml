apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: $LANE-low}
value: 1
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {name: $LANE-high}
value: 2
