{{- /* A port-forward's address leads nowhere from a pod. */}}
{{- $skip := ternary "" " --skip address" (not (not (or .Values.publicUrl .Values.ingress.enabled))) }}
{{- $script := print `node -e "$0" && workmate doctor` $skip }}
{{- $ask := printf "fetch('%s/readyz').then(({ ok, status }) => { if (!ok) throw new Error('it answered ' + status); }).catch((error) => { console.error('The API is not ready: ' + (error.cause ?? error).message + '. If it has just been installed, wait for its pods and test again. Otherwise read their logs.'); process.exit(1); })" (include "workmate.apiUrl" .) }}
{{- $pod := dict "root" . "component" "test" "makesSandboxes" true "command" (list "sh" "-c" $script $ask) }}
apiVersion: v1
kind: Pod
metadata:
  name: {{ include "workmate.name" . }}-test
  labels: {{- include "workmate.podLabels" $pod | nindent 4 }}
  annotations:
    helm.sh/hook: test
    # Left behind, it would outlive an uninstall and keep the repositories' claim from being deleted.
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  restartPolicy: Never
  {{- include "workmate.podSpec" $pod | trim | nindent 2 }}
