{{- if eq .Values.certificates.mode "certManager" }}
{{- if not .Values.certificates.issuerRef }}
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  {{- include "podmuster.metadata" (list . "podmuster-self-signed") | nindent 2 }}
spec:
  selfSigned: {}
---
# A long-lived CA, so that renewing the serving certificate leaves caBundle as it is.
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  {{- include "podmuster.metadata" (list . "podmuster-issuer") | nindent 2 }}
spec:
  isCA: true
  commonName: Podmuster CA
  secretName: podmuster-issuer
  duration: 87600h
  privateKey: {algorithm: ECDSA, size: 256, rotationPolicy: Never}
  issuerRef: {kind: Issuer, name: podmuster-self-signed}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  {{- include "podmuster.metadata" (list . "podmuster") | nindent 2 }}
spec:
  ca: {secretName: podmuster-issuer}
---
{{- end }}
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  {{- include "podmuster.metadata" (list . "podmuster") | nindent 2 }}
spec:
  secretName: {{ .Values.certificates.secretName }}
  dnsNames: [podmuster.{{ .Release.Namespace }}.svc]
  usages: [digital signature, server auth]
  privateKey: {algorithm: ECDSA, size: 256, encoding: PKCS8, rotationPolicy: Always}
  issuerRef: {{ .Values.certificates.issuerRef | default (dict "kind" "Issuer" "name" "podmuster") | toJson }}
{{- end }}
