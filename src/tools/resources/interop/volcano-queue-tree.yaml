apiVersion: scheduling.volcano.sh/v1beta1
kind: Queue
metadata: {name: $LANE-org}
spec: {weight: 1, parent: root, capability: {$GPU: 8, cpu: 50, memory: 100Gi}}
---
apiVersion: scheduling.volcano.sh/v1beta1
kind: Queue
metadata: {name: $LANE-leaf}
spec: {weight: 1, parent: $LANE-org}
