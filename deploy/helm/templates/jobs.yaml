{{- $name := include "workmate.name" . }}
{{- $pod := dict "root" . "component" "migrate" "isOwner" true "command" (list "workmate" "migrate" "--wait" "600") }}
{{- with .Values.backup.restore }}
{{- $script := `workmate migrate --wait 600 && workmate restore "/backups/$0"` }}
{{- $pod = merge (dict "component" "restore" "hasBackups" true "command" (list "sh" "-c" $script .)) (omit $pod "root") }}
{{- $_ := set $pod "root" $ }}
{{- end }}
{{- $spec := include "workmate.podSpec" $pod | trim }}
# Not a hook, which could not wait for the bundled PostgreSQL. New replicas wait for it, and old ones go on meanwhile.
apiVersion: batch/v1
kind: Job
metadata:
  # A Job cannot be changed, so each is a new one.
  name: {{ $name }}-{{ $pod.component }}-{{ print .Release.Revision $spec | sha256sum | trunc 6 }}
  labels: {{- include "workmate.labels" (list . $pod.component) | nindent 4 }}
spec:
  backoffLimit: 2
  template:
    metadata:
      labels: {{- include "workmate.podLabels" $pod | nindent 8 }}
    spec:
      restartPolicy: Never
      {{- $spec | nindent 6 }}
{{- if and .Values.backup.schedule (not .Values.backup.restore) }}
{{- $command := list "workmate" "backup" "/backups" "--keep" (toJson .Values.backup.keep) }}
{{- $pod := dict "root" . "component" "backup" "isOwner" true "hasBackups" true "command" $command }}
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: {{ $name }}-backup
  labels: {{- include "workmate.labels" (list . "backup") | nindent 4 }}
spec:
  schedule: {{ quote .Values.backup.schedule }}
  concurrencyPolicy: Forbid
  jobTemplate:
    metadata:
      labels: {{- include "workmate.labels" (list . "backup") | nindent 8 }}
    spec:
      backoffLimit: 2
      template:
        metadata:
          labels: {{- include "workmate.podLabels" $pod | nindent 12 }}
        spec:
          restartPolicy: Never
          {{- include "workmate.podSpec" $pod | trim | nindent 10 }}
{{- end }}
