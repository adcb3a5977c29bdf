{{- $name := include "workmate.name" . }}
{{- $labels := merge (include "workmate.labels" (list . "monitoring") | fromYaml) .Values.monitoring.labels }}
{{- if .Values.monitoring.podMonitor }}
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: {{ $name }}
  labels: {{ toJson $labels }}
spec:
  selector:
    matchLabels: { app.kubernetes.io/name: workmate, app.kubernetes.io/instance: {{ .Release.Name | quote }} }
  podMetricsEndpoints:
    - port: metrics
{{- end }}
{{- if .Values.monitoring.rules }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ $name }}
  labels: {{ toJson $labels }}
spec: {{- .Files.Get "files/alerts.yaml" | nindent 2 }}
{{- end }}
{{- if .Values.monitoring.dashboard }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $name }}-dashboard
  labels: {{ toJson (merge (dict) $labels (dict "grafana_dashboard" "1")) }}
data:
  workmate.json: {{ .Files.Get "files/dashboard.json" | toJson }}
{{- end }}
