{{- $name := include "workmate.name" . }}
{{- $namespace := include "workmate.sandboxNamespace" . }}
{{- $labels := include "workmate.labels" (list . "sandbox") }}
{{- if .Values.sandbox.createNamespace }}
apiVersion: v1
kind: Namespace
metadata:
  name: {{ $namespace }}
  labels: {{- $labels | nindent 4 }}
    # A worker that was taken over could otherwise make a privileged pod here.
    pod-security.kubernetes.io/enforce: baseline
{{- end }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ $name }}-sandboxes
  namespace: {{ $namespace }}
  labels: {{- $labels | nindent 4 }}
spec:
  podSelector: {}
  # With no egress rule nothing goes out, not even DNS.
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{ protocol: TCP, port: 7421 }]
      from:
        - namespaceSelector:
            matchLabels: { kubernetes.io/metadata.name: {{ .Release.Namespace | quote }} }
          podSelector:
            matchLabels: {{- include "workmate.selector" (list . "worker") | nindent 14 }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $name }}-worker
  namespace: {{ .Release.Namespace }}
  labels: {{- include "workmate.labels" (list . "worker") | nindent 4 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ $name }}-worker
  namespace: {{ $namespace }}
  labels: {{- $labels | nindent 4 }}
rules:
  - { apiGroups: [''], resources: [pods], verbs: [get, list, create, delete, deletecollection] }
  - { apiGroups: [''], resources: [pods/log], verbs: [get] }
  - { apiGroups: [''], resources: [persistentvolumeclaims], verbs: [get, create, patch, delete] }
  - { apiGroups: [''], resources: [secrets], verbs: [get, create, delete] }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ $name }}-worker
  namespace: {{ $namespace }}
  labels: {{- $labels | nindent 4 }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }}-worker }
subjects:
  - { kind: ServiceAccount, name: {{ $name }}-worker, namespace: {{ .Release.Namespace | quote }} }
{{- with .Values.sandbox.quota }}
---
apiVersion: v1
kind: ResourceQuota
metadata:
  name: {{ $name }}-sandboxes
  namespace: {{ $namespace }}
  labels: {{- $labels | nindent 4 }}
spec:
  hard: {{ toJson . }}
{{- end }}
