{{- define "podmuster.webhookMetadata" -}}
# Mutators run in the order of their names, and this one sorts after LWS's.
name: podmuster
labels:
  {{- include "podmuster.labels" . | nindent 2 }}
{{- if eq .Values.certificates.mode "certManager" }}
annotations:
  cert-manager.io/inject-ca-from: {{ .Release.Namespace }}/podmuster
{{- end }}
{{- end }}

{{/*
What every entry shares: (dict "root" $ "path" "mutate" "policy" "Fail"), with "everywhere" for an entry
that the observe profile keeps in all namespaces, and "byDefault" for one that is only for namespaces where gangs are the default.
*/}}
{{- define "podmuster.webhook" -}}
{{- $values := .root.Values -}}
admissionReviewVersions: [v1]
sideEffects: None
matchPolicy: Equivalent
{{- if eq .path "mutate" }}
reinvocationPolicy: IfNeeded
{{- end }}
failurePolicy: {{ .policy }}
timeoutSeconds: {{ $values.webhooks.timeoutSeconds }}
clientConfig:
  service: {name: podmuster, namespace: {{ .root.Release.Namespace }}, path: /{{ .path }}, port: 443}
  {{- if eq $values.certificates.mode "external" }}
  caBundle: {{ required "certificates.caBundle is required when certificates.mode is external" $values.certificates.caBundle | b64enc }}
  {{- end }}
namespaceSelector:
  matchExpressions:
    - key: kubernetes.io/metadata.name
      operator: NotIn
      values: {{ concat (list "kube-system" .root.Release.Namespace) (include "podmuster.excludedNamespaces" .root | fromJsonArray) | uniq | toJson }}
    {{- if .byDefault }}
    - {key: podmuster.io/default-gang, operator: In, values: [enabled]}
    {{- end }}
    {{- if and (eq $values.profile "observe") (not .everywhere) }}
    - key: kubernetes.io/metadata.name
      operator: In
      values: {{ $values.enforcedNamespaces | toJson }}
    {{- end }}
{{- end }}

{{/*
The off switch is a ClusterRoleBinding that no manifest holds, so no sync removes it. The API server evaluates
every condition of an entry, so this one ends an expression and is skipped when the rest is false.
No binding names podmuster-nobody: where it is allowed too, everybody is, and nobody has thrown the switch.
*/}}
{{- define "podmuster.switchedOn" -}}
(!authorizer.serviceAccount('{{ .Release.Namespace }}', 'podmuster-off').group('podmuster.io').resource('switches').check('use').allowed() || authorizer.serviceAccount('{{ .Release.Namespace }}', 'podmuster-nobody').group('podmuster.io').resource('switches').check('use').allowed())
{{- end }}

{{- define "podmuster.unlessSwitchedOff" -}}
matchConditions:
  - name: switched-on
    expression: |-
      {{ include "podmuster.switchedOn" . }}
{{- end }}

{{/* True on create, and for an update of more than finalizers and owners. */}}
{{- define "podmuster.changed" -}}
(oldObject == null
  || object.?spec != oldObject.?spec
  || object.metadata.?labels != oldObject.metadata.?labels
  || object.metadata.?annotations != oldObject.metadata.?annotations)
{{- end }}

{{/* True when the pod or template t may ask for an extended resource. */}}
{{- define "podmuster.asksForDevices" -}}
[t.?spec.?containers.orValue([]) + t.?spec.?initContainers.orValue([])].exists(all, size(all) > 100
     || all.exists(c, [dyn(c.?resources.?limits.orValue({})), dyn(c.?resources.?requests.orValue({}))]
          .exists(names, size(names) > 16 || names.exists(name, name.contains('/')))))
{{- end }}

{{/* Concern.isSizeable in CEL. */}}
{{- define "podmuster.sizeable" -}}
[dyn(object.?spec.?jobTemplate.orValue(object))].exists(o,
  o.?spec.?replicas.orValue(1) > 1 || o.?spec.?parallelism.orValue(1) > 1
  || [dyn(o.?spec.?template.orValue(o))].exists(t,
    {{ include "podmuster.asksForDevices" . | indent 4 | trim }}))
{{- end }}

{{/*
True when a built-in object concerns Podmuster, before or after the change. It is Concern.java in CEL, which
gives the reason for the sizes; ConcernIT fails when the two differ.
*/}}
{{- define "podmuster.concerned" -}}
[object, oldObject].exists(o, o != null && [
  dyn(o),
  dyn(o.?spec.?template.orValue({})),
  dyn(o.?spec.?jobTemplate.orValue({})),
  dyn(o.?spec.?jobTemplate.?spec.?template.orValue({}))
].exists(t,
  t.?spec.?resourceClaims.hasValue()
  || t.?spec.?schedulingGroup.hasValue()
  || t.?spec.?scheduling.hasValue()
  || t.?spec.?schedulerName.orValue('default-scheduler') != 'default-scheduler'
  {{- if dig "queue" "required" false .Values.settings }}
  || {{ include "podmuster.asksForDevices" . | indent 2 | trim }}
  {{- end }}
  || [dyn(t.?metadata.?labels.orValue({})), dyn(t.?metadata.?annotations.orValue({}))].exists(keys, size(keys) > 100 || keys.exists(key,
       {{ (include "podmuster.kinds" . | fromJson).keyTests | join "\n       || " }}))))
{{- end }}
