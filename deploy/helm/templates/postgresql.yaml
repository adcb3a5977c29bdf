{{- if .Values.postgresql.enabled }}
{{- $name := printf "%s-postgresql" (include "workmate.name" .) }}
{{- $own := list . "postgresql" }}
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}
  labels: {{- include "workmate.labels" $own | nindent 4 }}
spec:
  selector: {{- include "workmate.selector" $own | nindent 4 }}
  ports:
    - { name: postgresql, port: 5432 }
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ $name }}
  labels: {{- include "workmate.labels" $own | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- include "workmate.selector" $own | nindent 6 }}
  ingress:
    - from:
        - podSelector:
            matchLabels: { app.kubernetes.io/name: workmate, app.kubernetes.io/instance: {{ .Release.Name | quote }} }
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: {{ $name }}
  labels: {{- include "workmate.labels" $own | nindent 4 }}
spec:
  serviceName: {{ $name }}
  selector:
    matchLabels: {{- include "workmate.selector" $own | nindent 6 }}
  template:
    metadata:
      # Without the version, so that an upgrade of Workmate does not restart it.
      labels: {{- include "workmate.selector" $own | nindent 8 }}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        runAsGroup: 999
        fsGroup: 999
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: { type: RuntimeDefault }
      {{- include "workmate.placement" . | nindent 6 }}
      volumes:
        - { name: tmp, emptyDir: {} }
      containers:
        - name: postgresql
          image: {{ quote .Values.postgresql.image }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          command: [sh, -c, {{ .Files.Get "files/postgres.sh" | replace "$" "$$" | toJson }}]
          env:
            - { name: PGDATA, value: /database/cluster }
            {{- include "workmate.fromSecret" (list "OWNER_PASSWORD" (include "workmate.databaseSecret" .) "password") | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          resources: {{ toJson .Values.postgresql.resources }}
          readinessProbe: { exec: { command: [pg_isready, -qh, /tmp] }, periodSeconds: 3, timeoutSeconds: 5 }
          volumeMounts:
            - { name: database, mountPath: /database }
            - { name: tmp, mountPath: /tmp }
  volumeClaimTemplates:
    - metadata: { name: database }
      spec:
        accessModes: [ReadWriteOnce]
        {{- with .Values.postgresql.storageClass }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources: { requests: { storage: {{ .Values.postgresql.size }} } }
{{- end }}
