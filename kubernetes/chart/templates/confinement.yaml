{{- define "podmuster.keepsOwnersAndSpec" -}}
{{- range list "containers" "initContainers" "tolerations" "nodeSelector" "affinity" "activeDeadlineSeconds" "terminationGracePeriodSeconds" -}}
object.spec.?{{ . }} == oldObject.spec.?{{ . }} &&
{{ end -}}
object.metadata.?ownerReferences == oldObject.metadata.?ownerReferences
{{- end }}
{{- if and .Values.confinement.enabled (include "podmuster.enforcesAnywhere" .) }}
# RBAC can grant a patch of the whole pod only, images included. This narrows it to what Podmuster owns.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: podmuster-pods
  labels:
    {{- include "podmuster.labels" . | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - {operations: [UPDATE], apiGroups: [""], apiVersions: [v1], resources: [pods, pods/status]}
  # A write that at most lifts the gate and sets the rank passes every validation, so it is spared them:
  # they would make the API server convert the pod three more times.
  matchConditions:
    - name: by-podmuster
      expression: |-
        request.userInfo.username == '{{ include "podmuster.user" . }}' && !(
          request.?subResource.orValue('') == '' &&
          oldObject.spec.?schedulingGates.orValue([]).all(gate,
            gate.name == 'podmuster.io/pod-group' || gate in object.spec.?schedulingGates.orValue([])) &&
          (object.metadata.?labels == oldObject.metadata.?labels
            || [object, oldObject].all(o, o.metadata.?labels.orValue({}).all(key,
                 key == 'podmuster.io/rank' || object.metadata.?labels[?key] == oldObject.metadata.?labels[?key]))) &&
          object.metadata.?annotations == oldObject.metadata.?annotations &&
          object.metadata.?finalizers == oldObject.metadata.?finalizers &&
          {{- include "podmuster.keepsOwnersAndSpec" . | nindent 10 }})
  # A policy sees a patch together with what mutating webhooks have added to it, hence extraKeyPrefixes.
  variables:
    - name: prefixes
      expression: {{ prepend .Values.confinement.extraKeyPrefixes "podmuster.io/" | toJson | squote }}
    {{- range list "labels" "annotations" "finalizers" }}
    {{- $isMap := ne . "finalizers" }}
    {{- $none := ternary "{}" "[]" $isMap }}
    - name: {{ . }}
      expression: "[dyn(object.metadata.?{{ . }}.orValue({{ $none }})), dyn(oldObject.metadata.?{{ . }}.orValue({{ $none }}))]"
    - name: foreign{{ title . }}
      expression: |-
        variables.{{ . }}.map(side, side.filter(key, !variables.prefixes.exists(prefix, key.startsWith(prefix))
          && !variables.{{ . }}.all(other, key in other{{ if $isMap }} && other[key] == side[key]{{ end }})))
        .filter(keys, keys.size() > 0)
    {{- end }}
    - name: gates
      expression: object.spec.?schedulingGates.orValue([]).map(gate, gate.name)
    - name: oldGates
      expression: oldObject.spec.?schedulingGates.orValue([]).map(gate, gate.name)
  validations:
    - message: Podmuster may lift only the gate podmuster.io/pod-group
      reason: Forbidden
      expression: variables.oldGates.all(gate, gate == 'podmuster.io/pod-group' || gate in variables.gates)
    {{- range list "labels" "annotations" "finalizers" }}
    - messageExpression: >-
        'Podmuster may change only {{ . }} that start with podmuster.io/, not ' + string(variables.foreign{{ title . }}[0][0])
        + '. If another webhook writes that key on update, add it to the Helm value confinement.extraKeyPrefixes'
      reason: Forbidden
      expression: variables.foreign{{ title . }}.size() == 0
    {{- end }}
    # The API server itself keeps the rest of a pod's spec from changing.
    - message: Podmuster may not change a pod's owners, containers, placement or deadlines
      reason: Forbidden
      expression: |-
        {{- include "podmuster.keepsOwnersAndSpec" . | nindent 8 }}
    - message: Podmuster may write the status of offloaded pods only
      reason: Forbidden
      expression: request.?subResource.orValue('') != 'status' || 'podmuster.io/offload' in variables.oldGates
{{ include "podmuster.policyBinding" "podmuster-pods" }}
{{- end }}
