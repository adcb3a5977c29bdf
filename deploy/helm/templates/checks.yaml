{{- /* What values.schema.json cannot say clearly: values that are missing, or wrong together. */}}
{{- $problems := list }}
{{- with .Values }}
{{- $cases := list
  (list (not .image.registry) "image.registry: name the registry that `npm run images` has pushed to.")
  (list (not (or .database.host .postgresql.enabled)) "database.host: name your PostgreSQL, or set postgresql.enabled=true for a trial.")
  (list (and .database.host .postgresql.enabled) "database.host and postgresql.enabled: choose one.")
  (list (and .database.host (not (or .database.password .database.existingSecret))) "database.existingSecret or database.password: one is needed with database.host.")
  (list (and .database.password .database.existingSecret) "database.existingSecret and database.password: choose one.")
  (list (and .redis.url .redis.existingSecret) "redis.existingSecret and redis.url: choose one.")
  (list (and .ingress.enabled (not .ingress.host)) "ingress.host: it is needed with ingress.enabled.")
  (list (eq (include "workmate.sandboxNamespace" $) $.Release.Namespace) "sandbox.namespace: it cannot be Workmate's own, whose Secrets a worker could then read.")
  (list (and (or .backup.schedule .backup.restore) (not .backup.existingClaim)) "backup.existingClaim: name the claim that holds the backups.")
  (list (and .api.autoscaling.enabled (lt (int .api.autoscaling.maxReplicas) (int .api.replicas))) "api.autoscaling.maxReplicas: it is below api.replicas.")
  (list (and .worker.autoscaling.enabled (lt (int .worker.autoscaling.maxReplicas) (int .worker.replicas))) "worker.autoscaling.maxReplicas: it is below worker.replicas.")
  (list (and (or .monitoring.podMonitor .monitoring.rules) (not ($.Capabilities.APIVersions.Has "monitoring.coreos.com/v1"))) "monitoring.podMonitor and monitoring.rules: the cluster has no Prometheus Operator.")
}}
{{- range $cases }}{{ if first . }}{{ $problems = append $problems (last .) }}{{ end }}{{ end }}
{{- /* Only a real cluster can be asked, and a Secret that is still to come from a controller is no mistake. */}}
{{- range $value, $wanted := dict
  "existingSecret" (list .existingSecret "masterKey" "operatorToken")
  "database.existingSecret" (list .database.existingSecret "password")
  "database.appUrlSecret" (list .database.appUrlSecret "url")
  "redis.existingSecret" (list .redis.existingSecret "url")
}}
{{- with and (first $wanted) (lookup "v1" "Secret" $.Release.Namespace (first $wanted)) }}
{{- $data := .data | default dict }}
{{- range rest $wanted }}
{{- if not (hasKey $data .) }}{{ $problems = append $problems (printf "%s: the Secret %s has no key %s." $value (first $wanted) .) }}{{ end }}
{{- end }}
{{- if and (eq $value "existingSecret") $data.masterKey (not (regexMatch "^[A-Za-z0-9+/]{43}=$" ($data.masterKey | b64dec | trim))) }}
{{- $problems = append $problems "existingSecret: its masterKey must be 32 bytes in base64, as `openssl rand -base64 32` prints." }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}
{{- with $problems }}{{ fail (printf "\n\nThese values are wrong:\n  %s" (join "\n  " .)) }}{{ end }}
