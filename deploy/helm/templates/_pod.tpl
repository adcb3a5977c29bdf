{{/* A variable from a Secret. Takes a list: the variable, the Secret and its key. */}}
{{- define "workmate.fromSecret" -}}
- name: {{ index . 0 }}
  valueFrom: { secretKeyRef: { name: {{ index . 1 | quote }}, key: {{ index . 2 }} } }
{{- end }}

{{- define "workmate.sandboxPod" -}}
{{- $pod := dict "imagePullPolicy" .Values.image.pullPolicy }}
{{- range $key, $value := pick .Values.sandbox "runtimeClassName" "priorityClassName" "nodeSelector" "tolerations" }}
{{- if $value }}{{ $_ := set $pod $key $value }}{{ end }}
{{- end }}
{{- range .Values.sandbox.pullSecrets }}
{{- $_ := set $pod "imagePullSecrets" (append ($pod.imagePullSecrets | default list) (dict "name" .)) }}
{{- end }}
{{- toJson $pod }}
{{- end }}

{{- define "workmate.env" -}}
{{- $chosen := dict
  "WORKMATE_HOST" "0.0.0.0"
  "WORKMATE_DATA" "/data"
  "WORKMATE_PROBE_PORT" 7420
  "WORKMATE_METRICS_PORT" 9464
  "WORKMATE_PUBLIC_URL" (include "workmate.publicUrl" .)
  "WORKMATE_TRUSTED_PROXIES" (ternary 1 0 .Values.ingress.enabled)
  "WORKMATE_DATABASE_ADDRESS" (include "workmate.databaseUrl" .)
  "WORKMATE_SANDBOX" "kubernetes"
  "WORKMATE_SANDBOX_IMAGE" (.Values.sandbox.image | default (include "workmate.image" (list . "sandbox")))
  "WORKMATE_SANDBOX_CPUS" 2
  "WORKMATE_KUBERNETES_NAMESPACE" (include "workmate.sandboxNamespace" .)
  "WORKMATE_KUBERNETES_STORAGE_CLASS" .Values.sandbox.storageClass
  "WORKMATE_KUBERNETES_POD" (include "workmate.sandboxPod" .)
  "WORKMATE_KUBERNETES_API_URL" (include "workmate.apiUrl" .)
  "WORKMATE_ACCEPT_UNENFORCED_NETWORK_POLICY" .Values.sandbox.acceptUnenforcedNetworkPolicy
}}
{{- if .Values.caConfigMap }}{{ $_ := set $chosen "NODE_EXTRA_CA_CERTS" "/etc/workmate/ca.crt" }}{{ end }}
{{- range $name, $value := .Values.settings }}{{ $_ := set $chosen $name $value }}{{ end }}
{{- range .Values.extraEnv }}{{ $_ := unset $chosen .name }}{{ end }}
{{- range $name, $value := $chosen }}
- name: {{ $name }}
  {{- /* toString would write a million as 1e+06. */}}
  value: {{ ternary $value (toJson $value) (kindIs "string" $value) | quote }}
{{- end }}
- name: WORKMATE_REPLICA_HOST
  valueFrom: { fieldRef: { fieldPath: status.podIP } }
{{ include "workmate.fromSecret" (list "WORKMATE_MASTER_KEY" (include "workmate.secret" .) "masterKey") }}
{{ include "workmate.fromSecret" (list "WORKMATE_OPERATOR_TOKEN" (include "workmate.secret" .) "operatorToken") }}
{{- with .Values.database.appUrlSecret }}
{{ include "workmate.fromSecret" (list "WORKMATE_APP_DATABASE_URL" . "url") }}
{{- end }}
{{- if or .Values.redis.url .Values.redis.existingSecret }}
{{ include "workmate.fromSecret" (list "REDIS_URL" (.Values.redis.existingSecret | default (printf "%s-redis" (include "workmate.name" .))) "url") }}
{{- end }}
{{- with .Values.extraEnv }}
{{ toYaml . }}
{{- end }}
{{- end }}

{{- define "workmate.podLabels" -}}
{{ include "workmate.labels" (list .root .component) }}
workmate/mounts: {{ include "workmate.name" .root }}-repositories
{{- end }}

{{/*
A pod of the server image. It ends within its one container, so that a caller can add to that. Takes a dict: root,
component, command, and perhaps resources, isOwner (of the database), makesSandboxes and hasBackups.
*/}}
{{- define "workmate.podSpec" -}}
{{- $ := .root }}
{{- $name := include "workmate.name" $ -}}
{{- if .makesSandboxes }}
serviceAccountName: {{ $name }}-worker
{{- end }}
automountServiceAccountToken: {{ not (not .makesSandboxes) }}
# They would define WORKMATE_PORT.
enableServiceLinks: false
# The pause process then reaps what git leaves in the background.
shareProcessNamespace: true
securityContext:
  runAsNonRoot: true
  runAsUser: 1000
  runAsGroup: 1000
  fsGroup: 1000
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: { type: RuntimeDefault }
{{- include "workmate.placement" $ }}
{{- if $.Values.repositories.oneNode }}
affinity:
  podAffinity:
    requiredDuringSchedulingIgnoredDuringExecution:
      - topologyKey: kubernetes.io/hostname
        labelSelector:
          matchLabels: { workmate/mounts: {{ $name }}-repositories }
{{- end }}
volumes:
  - name: data
    persistentVolumeClaim: { claimName: {{ $.Values.repositories.existingClaim | default (printf "%s-repositories" $name) | quote }} }
  - name: tmp
    emptyDir: {}
  {{- with $.Values.caConfigMap }}
  - name: ca
    configMap: { name: {{ quote . }} }
  {{- end }}
  {{- if .hasBackups }}
  - name: backups
    persistentVolumeClaim: { claimName: {{ quote $.Values.backup.existingClaim }} }
  {{- end }}
containers:
  - name: {{ .component }}
    image: {{ include "workmate.image" (list $ "server") | quote }}
    imagePullPolicy: {{ $.Values.image.pullPolicy }}
    command: {{ toJson .command }}
    terminationMessagePolicy: FallbackToLogsOnError
    securityContext:
      allowPrivilegeEscalation: false
      readOnlyRootFilesystem: true
      capabilities: { drop: [ALL] }
    resources: {{ toJson (.resources | default $.Values.api.resources) }}
    volumeMounts:
      - { name: data, mountPath: /data }
      - { name: tmp, mountPath: /tmp }
      {{- if $.Values.caConfigMap }}
      - { name: ca, mountPath: /etc/workmate, readOnly: true }
      {{- end }}
      {{- if .hasBackups }}
      - { name: backups, mountPath: /backups }
      {{- end }}
    env:
      {{- include "workmate.env" $ | trim | nindent 6 }}
      {{- if .isOwner }}
      - name: DATABASE_URL
        value: {{ include "workmate.databaseUrl" $ | quote }}
      {{- include "workmate.fromSecret" (list "PGPASSWORD" (include "workmate.databaseSecret" $) "password") | nindent 6 }}
      {{- end }}
{{- end }}

{{- define "workmate.placement" -}}
{{- with .Values.image.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ quote . }}
  {{- end }}
{{- end }}
{{- with .Values.nodeSelector }}
nodeSelector: {{ toJson . }}
{{- end }}
{{- with .Values.tolerations }}
tolerations: {{ toJson . }}
{{- end }}
{{- end }}
