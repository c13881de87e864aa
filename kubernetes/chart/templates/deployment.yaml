{{- $mountsTls := ne .Values.certificates.mode "selfSigned" }}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "podmuster.metadata" (list . "podmuster") | nindent 2 }}
spec:
  replicas: {{ .Values.replicas }}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels:
      {{- include "podmuster.labels" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "podmuster.labels" . | nindent 8 }}
      annotations:
        # These settings are read once, at start, so a change of them has to replace the pods.
        podmuster.io/start-settings: {{ pick (include "podmuster.settings" . | fromYaml) "server" "certificates" "kinds" | toJson | sha256sum | trunc 16 | quote }}
        {{- with .Values.podAnnotations }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
    spec:
      serviceAccountName: podmuster
      enableServiceLinks: false
      # Longer than the server's shutdown delay and drain together.
      terminationGracePeriodSeconds: 45
      {{- with .Values.priorityClassName }}
      priorityClassName: {{ . }}
      {{- end }}
      {{- range $key := list "imagePullSecrets" "nodeSelector" "tolerations" }}
      {{- with get $.Values $key }}
      {{ $key }}:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- end }}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          matchLabelKeys: [pod-template-hash]
          labelSelector:
            matchLabels:
              {{- include "podmuster.labels" . | nindent 14 }}
      # Not a second constraint above: on nodes without a zone label, the scheduler would ignore both.
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              podAffinityTerm:
                topologyKey: topology.kubernetes.io/zone
                labelSelector:
                  matchLabels:
                    {{- include "podmuster.labels" . | nindent 20 }}
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: podmuster
          image: {{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - serve
            - --bind=0.0.0.0
            - --config=/etc/podmuster/settings/settings.yaml
            {{- if $mountsTls }}
            - --tls-dir=/etc/podmuster/tls
            {{- end }}
            {{- range .Values.extraArgs }}
            - {{ quote . }}
            {{- end }}
          {{- with .Values.extraEnv }}
          env:
            {{- toYaml . | nindent 12 }}
          {{- end }}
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
            {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: settings, mountPath: /etc/podmuster/settings, readOnly: true}
            - {name: tmp, mountPath: /tmp}
            {{- if $mountsTls }}
            - {name: tls, mountPath: /etc/podmuster/tls, readOnly: true}
            {{- end }}
            {{- with .Values.extraVolumeMounts }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
      volumes:
        - {name: settings, configMap: {name: podmuster}}
        - {name: tmp, emptyDir: {sizeLimit: 64Mi}}
        {{- if $mountsTls }}
        - {name: tls, secret: {secretName: {{ .Values.certificates.secretName }}}}
        {{- end }}
        {{- with .Values.extraVolumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "podmuster.metadata" (list . "podmuster") | nindent 2 }}
spec:
  selector:
    {{- include "podmuster.labels" . | nindent 4 }}
  ports:
    - {name: webhook, port: 443, targetPort: webhook}
    - {name: management, port: 8080, targetPort: management}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "podmuster.metadata" (list . "podmuster") | nindent 2 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "podmuster.labels" . | nindent 6 }}
{{- if hasPrefix "system-" .Values.priorityClassName }}
---
# Some clusters admit a system priority class outside kube-system only under a quota that names it.
apiVersion: v1
kind: ResourceQuota
metadata:
  {{- include "podmuster.metadata" (list . "podmuster") | nindent 2 }}
spec:
  hard: {pods: "100"}
  scopeSelector:
    matchExpressions:
      - {scopeName: PriorityClass, operator: In, values: [{{ .Values.priorityClassName }}]}
{{- end }}
