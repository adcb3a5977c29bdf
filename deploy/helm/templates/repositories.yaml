{{- with .Values.repositories }}
{{- if not .existingClaim }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: {{ include "workmate.name" $ }}-repositories
  labels: {{- include "workmate.selector" (list $ "repositories") | nindent 4 }}
  annotations: { helm.sh/resource-policy: keep }
spec:
  accessModes: [{{ ternary "ReadWriteOnce" "ReadWriteMany" .oneNode }}]
  {{- with .storageClass }}
  storageClassName: {{ quote . }}
  {{- end }}
  resources: { requests: { storage: {{ .size }} } }
{{- end }}
{{- end }}
