apiVersion: topology.volcano.sh/v1alpha1
kind: HyperNode
metadata: {name: $LANE-pair}
spec:
  tier: 1
  members: [{type: Node, selector: {regexMatch: {pattern: '^$LANE-[01]$'}}}]
---
apiVersion: topology.volcano.sh/v1alpha1
kind: HyperNode
metadata: {name: $LANE-single}
spec:
  tier: 1
  members: [{type: Node, selector: {exactMatch: {name: $LANE-2}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: busy}
spec:
  nodeName: $LANE-1
  containers: [{name: main, image: example.com/app:1, resources: {limits: {$GPU: 8}}}]
