apiVersion: scheduling.volcano.sh/v1beta1
kind: Queue
metadata: {name: $LANE}
spec: {weight: 1, capability: {$GPU: 12}}
---
apiVersion: v1
kind: Namespace
metadata: {name: $LANE, annotations: {scheduling.volcano.sh/queue-name: $LANE}}
