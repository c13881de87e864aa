{{- if include "podmuster.offloads" . }}
# How `podmuster logs` reaches the log route: GET alone, on the HTTPS port alone. The route checks each caller itself.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  {{- include "podmuster.metadata" (list . "podmuster-logs") | nindent 2 }}
rules:
  - {verbs: [get], apiGroups: [""], resources: [services/proxy], resourceNames: ["https:podmuster:443"]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  {{- include "podmuster.metadata" (list . "podmuster-logs") | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: podmuster-logs}
subjects:
  - {apiGroup: rbac.authorization.k8s.io, kind: Group, name: "system:authenticated"}
---
# To read the CA of client certificates, for callers who have no token.
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: podmuster-client-ca
  namespace: kube-system
  labels:
    {{- include "podmuster.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: extension-apiserver-authentication-reader}
subjects:
  - {kind: ServiceAccount, name: podmuster, namespace: {{ .Release.Namespace }}}
{{- $namespaces := list }}
{{- range .Values.settings.offload.endpoints }}
{{- if regexMatch "[1-9]" (toString (default "" .serviceAccountTokenLifetime)) }}
{{- $namespaces = concat $namespaces (.namespaces | default list) }}
{{- end }}
{{- end }}
{{- if $namespaces }}
---
# To send service account tokens along. Bound only for endpoints that ask for them.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: podmuster-offload-tokens
  labels:
    {{- include "podmuster.labels" . | nindent 4 }}
rules:
  - {verbs: [create], apiGroups: [""], resources: [serviceaccounts/token]}
{{- range uniq $namespaces }}
{{- if or (eq $.Values.profile "enforce") (has . $.Values.enforcedNamespaces) }}
{{ include "podmuster.binding" (list $ "ClusterRole" "podmuster-offload-tokens" .) }}
{{- end }}
{{- end }}
{{- end }}
---
# Empties the sites while Podmuster still runs. If it cannot, `helm uninstall` fails and removes nothing.
apiVersion: batch/v1
kind: Job
metadata:
  {{- include "podmuster.metadata" (list . "podmuster-drain") | nindent 2 }}
  annotations:
    helm.sh/hook: pre-delete
    helm.sh/hook-weight: "-10"
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  backoffLimit: 0
  # The pod has none of Podmuster's labels, which would put it behind the Service.
  template:
    spec:
      restartPolicy: Never
      serviceAccountName: podmuster
      enableServiceLinks: false
      {{- range $key := list "imagePullSecrets" "nodeSelector" "tolerations" }}
      {{- with get $.Values $key }}
      {{ $key }}:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- end }}
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: drain
          image: {{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          # Helm itself waits five minutes.
          args: [drain, "--namespace={{ .Release.Namespace }}", --timeout=4m]
          resources:
            {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: tmp, emptyDir: {sizeLimit: 64Mi}}
{{- end }}
