{{- $name := include "workmate.name" . }}
{{- $own := list . "api" }}
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}
  labels: {{- include "workmate.labels" $own | nindent 4 }}
  annotations: {{ toJson .Values.service.annotations }}
spec:
  type: {{ .Values.service.type }}
  selector: {{- include "workmate.selector" $own | nindent 4 }}
  ports:
    - { name: http, port: {{ .Values.service.port }}, targetPort: http }
{{- with .Values.ingress }}
{{- if .enabled }}
{{- $forNginx := dict
  "nginx.ingress.kubernetes.io/proxy-body-size" "100m"
  "nginx.ingress.kubernetes.io/proxy-buffering" "off"
  "nginx.ingress.kubernetes.io/proxy-read-timeout" "600"
}}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: {{ $name }}
  labels: {{- include "workmate.labels" $own | nindent 4 }}
  # Git pushes are large, and turns are followed over event streams.
  annotations: {{ toJson (merge (dict) .annotations $forNginx) }}
spec:
  {{- with .className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- if .tlsSecret }}
  tls:
    - { hosts: [{{ quote .host }}], secretName: {{ quote .tlsSecret }} }
  {{- end }}
  rules:
    - host: {{ quote .host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend: { service: { name: {{ $name }}, port: { name: http } } }
{{- end }}
{{- end }}
