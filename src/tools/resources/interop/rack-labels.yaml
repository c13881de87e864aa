apiVersion: topology.volcano.sh/v1alpha1
kind: HyperNode
metadata: {name: $LANE-pair}
spec:
  tier: 1
  tierName: example.com/$LANE
  members: [{type: Node, selector: {regexMatch: {pattern: '^$LANE-[01]$'}}}]
---
apiVersion: topology.volcano.sh/v1alpha1
kind: HyperNode
metadata: {name: $LANE-single}
spec:
  tier: 1
  tierName: example.com/$LANE
  members: [{type: Node, selector: {exactMatch: {name: $LANE-2}}}]
---
apiVersion: kai.scheduler/v1alpha1
kind: Topology
metadata: {name: $LANE}
spec:
  levels: [{nodeLabel: example.com/$LANE}, {nodeLabel: kubernetes.io/hostname}]
---
apiVersion: v1
kind: Pod
metadata: {name: busy}
spec:
  nodeName: $LANE-1
  containers: [{name: main, image: example.com/app:1, resources: {limits: {$GPU: 8}}}]
