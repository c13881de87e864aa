# Written by 'make manifests' from kubernetes/chart. Edit the chart, not this file.
---
# A long-lived CA, so that renewing the serving certificate leaves caBundle as it is.
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: podmuster-issuer
  namespace: podmuster-system
  labels:
    app.kubernetes.io/name: podmuster
spec:
  isCA: true
  commonName: Podmuster CA
  secretName: podmuster-issuer
  duration: 87600h
  privateKey: {algorithm: ECDSA, size: 256, rotationPolicy: Never}
  issuerRef: {kind: Issuer, name: podmuster-self-signed}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: podmuster
  namespace: podmuster-system
  labels:
    app.kubernetes.io/name: podmuster
spec:
  secretName: podmuster-tls
  dnsNames: [podmuster.podmuster-system.svc]
  usages: [digital signature, server auth]
  privateKey: {algorithm: ECDSA, size: 256, encoding: PKCS8, rotationPolicy: Always}
  issuerRef: {"kind":"Issuer","name":"podmuster"}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: podmuster-self-signed
  namespace: podmuster-system
  labels:
    app.kubernetes.io/name: podmuster
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: podmuster
  namespace: podmuster-system
  labels:
    app.kubernetes.io/name: podmuster
spec:
  ca: {secretName: podmuster-issuer}
