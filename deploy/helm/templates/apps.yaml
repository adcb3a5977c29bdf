{{- range $component := list "api" "worker" }}
{{- $values := index $.Values $component }}
{{- $name := printf "%s-%s" (include "workmate.name" $) $component }}
{{- $own := list $ $component }}
{{- $isWorker := eq $component "worker" }}
{{- $pod := dict "root" $ "component" $component "command" (list "workmate" "serve" $component) "resources" $values.resources "makesSandboxes" $isWorker }}
{{- $scales := and $values.autoscaling.enabled (not $.Values.backup.restore) }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $name }}
  labels: {{- include "workmate.labels" $own | nindent 4 }}
spec:
  {{- if not $scales }}
  replicas: {{ ternary 0 $values.replicas (not (empty $.Values.backup.restore)) }}
  {{- end }}
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 50% }
  selector:
    matchLabels: {{- include "workmate.selector" $own | nindent 6 }}
  template:
    metadata:
      labels: {{- include "workmate.podLabels" $pod | nindent 8 }}
      annotations:
        prometheus.io/scrape: 'true'
        prometheus.io/port: '9464'
        workmate/redis: {{ sha256sum $.Values.redis.url | trunc 8 | quote }}
        {{- with $values.podAnnotations }}{{ toYaml . | nindent 8 }}{{ end }}
    spec:
      terminationGracePeriodSeconds: {{ ternary $.Values.worker.drainSeconds 30 $isWorker | int }}
      {{- if not $.Values.repositories.oneNode }}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "workmate.selector" $own | nindent 14 }}
      {{- end }}
      {{- include "workmate.podSpec" $pod | trim | nindent 6 }}
          ports:
            - { name: http, containerPort: 7420 }
            - { name: metrics, containerPort: 9464 }
          # It waits for the migration, which gets half an hour.
          startupProbe: { httpGet: { path: /healthz, port: http }, periodSeconds: 2, timeoutSeconds: 2, failureThreshold: 900 }
          livenessProbe: { httpGet: { path: /healthz, port: http }, periodSeconds: 10, timeoutSeconds: 5, failureThreshold: 6 }
          readinessProbe: { httpGet: { path: /readyz, port: http }, periodSeconds: 5, timeoutSeconds: 5 }
          {{- if not $isWorker }}
          # Requests keep coming until every proxy has heard that the pod is leaving.
          lifecycle: { preStop: { exec: { command: [sleep, '5'] } } }
          {{- end }}
{{- /* On one node an evicted pod has nowhere to go, and a budget would block the drain for ever. */}}
{{- if not $.Values.repositories.oneNode }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ $name }}
  labels: {{- include "workmate.labels" $own | nindent 4 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "workmate.selector" $own | nindent 6 }}
{{- end }}
{{- if $scales }}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: {{ $name }}
  labels: {{- include "workmate.labels" $own | nindent 4 }}
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: {{ $name }} }
  minReplicas: {{ $values.replicas }}
  maxReplicas: {{ $values.autoscaling.maxReplicas }}
  metrics:
    - type: Resource
      resource: { name: cpu, target: { type: Utilization, averageUtilization: {{ $values.autoscaling.cpuPercent }} } }
    {{- with $values.autoscaling.metrics }}{{ toYaml . | nindent 4 }}{{ end }}
{{- end }}
{{- end }}
