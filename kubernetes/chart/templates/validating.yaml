{{- $policy := .Values.webhooks.failurePolicy }}
{{- $workloads := dict "root" . "path" "validate" "policy" $policy.workloads "everywhere" true }}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  {{- include "podmuster.webhookMetadata" . | nindent 2 }}
webhooks:
  - name: workloads.podmuster.io
    rules:
      {{- range (include "podmuster.kinds" . | fromJson).validated }}
      - {operations: [CREATE, UPDATE], {{ include "podmuster.rule" . }}}
      {{- end }}
    matchConditions:
      - name: changed-by-someone-else
        expression: |-
          request.userInfo.username != '{{ include "podmuster.user" . }}' &&
          {{- include "podmuster.changed" . | nindent 10 }}
          && {{ include "podmuster.switchedOn" . }}
    {{- include "podmuster.webhook" $workloads | nindent 4 }}

  # Anyone can write an owner reference, so only Kubernetes' own controllers get a child past this entry with one.
  - name: built-in.podmuster.io
    rules:
      - {operations: [CREATE, UPDATE], apiGroups: [batch], apiVersions: [v1], resources: [jobs, cronjobs]}
      - {operations: [CREATE, UPDATE], apiGroups: [apps], apiVersions: [v1], resources: [deployments, statefulsets]}
      - {operations: [CREATE, UPDATE], apiGroups: [""], apiVersions: [v1], resources: [pods]}
      {{- if dig "queue" "required" false .Values.settings }}
      - {operations: [CREATE, UPDATE], apiGroups: [apps], apiVersions: [v1], resources: [daemonsets, replicasets]}
      - {operations: [CREATE, UPDATE], apiGroups: [""], apiVersions: [v1], resources: [replicationcontrollers]}
      {{- end }}
    matchConditions:
      - name: asks-for-a-claim-gang-or-queue
        expression: |-
          request.userInfo.username != '{{ include "podmuster.user" . }}' &&
          !(request.kind.kind in ['Pod', 'ReplicaSet'] && object.metadata.?ownerReferences.hasValue()
            && (request.userInfo.username == 'system:kube-controller-manager'
              || request.userInfo.username.startsWith('system:serviceaccount:kube-system:'))) &&
          (request.kind.kind != 'Pod' || oldObject == null
            || object.metadata.?labels != oldObject.metadata.?labels
            || object.metadata.?annotations != oldObject.metadata.?annotations) &&
          {{- include "podmuster.changed" . | nindent 10 }} &&
          {{- include "podmuster.concerned" . | nindent 10 }}
          && {{ include "podmuster.switchedOn" . }}
    {{- include "podmuster.webhook" $workloads | nindent 4 }}
  {{- if .Values.webhooks.ordinaryWorkloads }}

  # Workloads with several pods or with devices, which the entry above does not get. Nobody asked Podmuster to look at them, so it never fails closed.
  - name: ordinary.podmuster.io
    rules:
      - {operations: [CREATE, UPDATE], apiGroups: [batch], apiVersions: [v1], resources: [jobs, cronjobs]}
      - {operations: [CREATE, UPDATE], apiGroups: [apps], apiVersions: [v1], resources: [deployments, statefulsets]}
      - {operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [pods]}
    # The condition would turn these away too, but only after the API server has converted the pod for it.
    objectSelector:
      matchExpressions:
        - {key: podmuster.io/gang, operator: DoesNotExist}
        - {key: leaderworkerset.sigs.k8s.io/name, operator: DoesNotExist}
    matchConditions:
      - name: has-several-pods-or-devices
        expression: |-
          !(object.metadata.?ownerReferences.hasValue()
            && (request.kind.kind == 'Pod' || request.userInfo.username == 'system:kube-controller-manager'
              || request.userInfo.username.startsWith('system:serviceaccount:kube-system:'))) &&
          (oldObject == null || object.?spec != oldObject.?spec) &&
          {{- include "podmuster.sizeable" . | nindent 10 }} &&
          !{{ include "podmuster.concerned" . | indent 10 | trim }}
          && {{ include "podmuster.switchedOn" . }}
    {{- include "podmuster.webhook" (dict "root" . "path" "validate" "policy" "Ignore" "everywhere" true) | nindent 4 }}
  {{- end }}
  {{- if include "podmuster.enforcesAnywhere" . }}

  # Lifting the offload gate would run a pod both here and at the remote site, so the off switch spares this entry.
  # It goes by the gate and has no selector, since a label can be removed unseen, through the status route.
  - name: offloaded-pods.podmuster.io
    rules:
      - {operations: [UPDATE], apiGroups: [""], apiVersions: [v1], resources: [pods]}
    matchConditions:
      - name: offloaded
        expression: |-
          [object, oldObject].exists(o, o != null
            && o.?spec.?schedulingGates.orValue([]).exists(gate, gate.name == 'podmuster.io/offload'))
    {{- include "podmuster.webhook" (dict "root" . "path" "validate" "policy" $policy.offloadedPods) | nindent 4 }}
  {{- end }}
