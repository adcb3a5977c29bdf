{{- $name := include "workmate.name" . }}
{{- $labels := include "workmate.labels" (list . "secrets") }}
{{- if not .Values.existingSecret }}
{{- $kept := (lookup "v1" "Secret" .Release.Namespace (include "workmate.secret" .)).data | default dict }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ include "workmate.secret" . }}
  labels: {{- $labels | nindent 4 }}
  annotations: { helm.sh/resource-policy: keep }
data:
  masterKey: {{ $kept.masterKey | default (randBytes 32 | b64enc) | quote }}
  operatorToken: {{ $kept.operatorToken | default (printf "wmo_%s" (randAlphaNum 48) | b64enc) | quote }}
{{- end }}
{{- if not .Values.database.existingSecret }}
{{- $kept := (lookup "v1" "Secret" .Release.Namespace (include "workmate.databaseSecret" .)).data | default dict }}
---
apiVersion: v1
kind: Secret
metadata:
  name: {{ include "workmate.databaseSecret" . }}
  labels: {{- $labels | nindent 4 }}
  {{- if .Values.postgresql.enabled }}
  annotations: { helm.sh/resource-policy: keep }
  {{- end }}
data:
  password: {{ .Values.database.password | toString | b64enc | default $kept.password | default (randAlphaNum 40 | b64enc) | quote }}
{{- end }}
{{- with .Values.redis.url }}
---
apiVersion: v1
kind: Secret
metadata:
  name: {{ $name }}-redis
  labels: {{- $labels | nindent 4 }}
data:
  url: {{ b64enc . | quote }}
{{- end }}
