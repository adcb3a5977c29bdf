{{- define "workmate.name" -}}
{{- ternary .Release.Name (printf "%s-workmate" .Release.Name) (contains "workmate" .Release.Name) | trunc 40 | trimSuffix "-" }}
{{- end }}

{{/* These two take a list: the root, and a component. */}}
{{- define "workmate.selector" -}}
app.kubernetes.io/name: workmate
app.kubernetes.io/instance: {{ (first .).Release.Name }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{- define "workmate.labels" -}}
{{ include "workmate.selector" . }}
app.kubernetes.io/version: {{ (first .).Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ (first .).Release.Service }}
{{- end }}

{{- define "workmate.sandboxNamespace" -}}
{{ .Values.sandbox.namespace | default (printf "%s-sandboxes" (.Release.Namespace | trunc 53)) }}
{{- end }}

{{/* Takes a list: the root, and "server" or "sandbox". */}}
{{- define "workmate.image" -}}
{{- $ := first . -}}
{{ $.Values.image.registry | trimSuffix "/" }}/workmate-{{ last . }}:{{ $.Values.image.tag | default $.Chart.AppVersion }}
{{- end }}

{{- define "workmate.secret" -}}
{{ .Values.existingSecret | default (printf "%s-keys" (include "workmate.name" .)) }}
{{- end }}

{{- define "workmate.apiUrl" -}}
http://{{ include "workmate.name" . }}.{{ .Release.Namespace }}.svc:{{ .Values.service.port }}
{{- end }}

{{- define "workmate.publicUrl" -}}
{{- if .Values.publicUrl }}{{ .Values.publicUrl | trimSuffix "/" }}
{{- else if .Values.ingress.enabled }}https://{{ .Values.ingress.host }}
{{- else }}http://localhost:7420
{{- end }}
{{- end }}

{{/* Without the password. */}}
{{- define "workmate.databaseUrl" -}}
{{- if .Values.postgresql.enabled -}}
postgres://workmate_owner@{{ include "workmate.name" . }}-postgresql:5432/workmate
{{- else }}{{ with .Values.database -}}
postgres://{{ urlquery .user }}@{{ .host }}:{{ .port }}/{{ urlquery .name }}?sslmode={{ .sslMode }}
{{- end }}{{ end }}
{{- end }}

{{- define "workmate.databaseSecret" -}}
{{ .Values.database.existingSecret | default (printf "%s-database" (include "workmate.name" .)) }}
{{- end }}
