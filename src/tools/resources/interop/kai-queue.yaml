apiVersion: scheduling.run.ai/v2
kind: Queue
metadata: {name: $LANE}
spec:
  parentQueue: default-parent-queue
  resources:
    gpu: {quota: 6, limit: 12, overQuotaWeight: 1}
    cpu: {quota: -1, limit: -1, overQuotaWeight: 1}
    memory: {quota: -1, limit: -1, overQuotaWeight: 1}
