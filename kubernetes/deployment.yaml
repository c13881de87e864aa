# Written by 'make manifests' from kubernetes/chart. Edit the chart, not this file.
---
# Some clusters admit a system priority class outside kube-system only under a quota that names it.
apiVersion: v1
kind: ResourceQuota
metadata:
  name: podmuster
  namespace: podmuster-system
  labels:
    app.kubernetes.io/name: podmuster
spec:
  hard: {pods: "100"}
  scopeSelector:
    matchExpressions:
      - {scopeName: PriorityClass, operator: In, values: [system-cluster-critical]}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: podmuster
  namespace: podmuster-system
  labels:
    app.kubernetes.io/name: podmuster
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: podmuster
---
apiVersion: v1
kind: Service
metadata:
  name: podmuster
  namespace: podmuster-system
  labels:
    app.kubernetes.io/name: podmuster
spec:
  selector:
    app.kubernetes.io/name: podmuster
  ports:
    - {name: webhook, port: 443, targetPort: webhook}
    - {name: management, port: 8080, targetPort: management}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: podmuster
  namespace: podmuster-system
  labels:
    app.kubernetes.io/name: podmuster
spec:
  replicas: 2
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels:
      app.kubernetes.io/name: podmuster
  template:
    metadata:
      labels:
        app.kubernetes.io/name: podmuster
      annotations:
        # These settings are read once, at start, so a change of them has to replace the pods.
        podmuster.io/start-settings: "0de27c70d4176f39"
    spec:
      serviceAccountName: podmuster
      enableServiceLinks: false
      # Longer than the server's shutdown delay and drain together.
      terminationGracePeriodSeconds: 45
      priorityClassName: system-cluster-critical
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          matchLabelKeys: [pod-template-hash]
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: podmuster
      # Not a second constraint above: on nodes without a zone label, the scheduler would ignore both.
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              podAffinityTerm:
                topologyKey: topology.kubernetes.io/zone
                labelSelector:
                  matchLabels:
                    app.kubernetes.io/name: podmuster
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: podmuster
          image: podmuster:0.1.0
          imagePullPolicy: IfNotPresent
          args:
            - serve
            - --bind=0.0.0.0
            - --config=/etc/podmuster/settings/settings.yaml
          ports:
            - {name: webhook, containerPort: 8443}
            - {name: management, containerPort: 8080}
          startupProbe:
            httpGet: {path: /livez, port: management}
            periodSeconds: 2
            failureThreshold: 60
          readinessProbe:
            httpGet: {path: /readyz, port: management}
            periodSeconds: 2
            timeoutSeconds: 3
          livenessProbe:
            httpGet: {path: /livez, port: management}
            periodSeconds: 10
            timeoutSeconds: 5
          resources:
            limits:
              memory: 512Mi
            requests:
              cpu: 250m
              memory: 512Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: settings, mountPath: /etc/podmuster/settings, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: settings, configMap: {name: podmuster}}
        - {name: tmp, emptyDir: {sizeLimit: 64Mi}}
