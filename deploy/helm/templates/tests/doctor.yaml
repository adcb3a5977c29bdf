{{- $script := `node -e "$0" && workmate doctor` }}
{{- $ask := printf "fetch('%s/readyz').then(({ ok, status }) => { if (!ok) throw new Error('The API answered ' + status); })" (include "workmate.apiUrl" .) }}
{{- $pod := dict "root" . "component" "test" "makesSandboxes" true "command" (list "sh" "-c" $script $ask) }}
apiVersion: v1
kind: Pod
metadata:
  name: {{ include "workmate.name" . }}-test
  labels: {{- include "workmate.podLabels" $pod | nindent 4 }}
  annotations:
    helm.sh/hook: test
    helm.sh/hook-delete-policy: before-hook-creation
spec:
  restartPolicy: Never
  {{- include "workmate.podSpec" $pod | trim | nindent 2 }}
