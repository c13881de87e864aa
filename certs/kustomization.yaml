# Podmuster with certificates from cert-manager: kubectl apply -k certs/
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../kubernetes
  - cert-manager.yaml
patches:
  - target: {kind: Deployment}
    patch: |
      - {op: add, path: /spec/template/spec/containers/0/args/-, value: --tls-dir=/etc/podmuster/tls}
      - {op: add, path: /spec/template/spec/containers/0/volumeMounts/-, value: {name: tls, mountPath: /etc/podmuster/tls, readOnly: true}}
      - {op: add, path: /spec/template/spec/volumes/-, value: {name: tls, secret: {secretName: podmuster-tls}}}
  - target: {kind: .*WebhookConfiguration}
    patch: |
      - {op: add, path: /metadata/annotations, value: {cert-manager.io/inject-ca-from: podmuster-system/podmuster}}
  # Exactly one party writes caBundle.
  - target: {name: podmuster-certificates}
    patch: |
      $patch: delete
      apiVersion: v1
      kind: Any
      metadata: {name: podmuster-certificates}
