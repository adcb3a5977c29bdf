# docs/kubernetes.md explains the choices. A wrong or unknown value fails the install.

# What links and webhooks' addresses begin with. By default the ingress's host, or else a port-forward's address.
publicUrl: ''

image:
  # Where `npm run images` has pushed workmate-server and workmate-sandbox. Required.
  registry: ''
  # By default the chart's appVersion.
  tag: ''
  pullPolicy: IfNotPresent
  # Names of Secrets in the release's namespace.
  pullSecrets: []

# A Secret with the keys masterKey and operatorToken. Without one the chart makes both, and keeps them when it is uninstalled.
existingSecret: ''

# Your PostgreSQL, 15 or newer. The user owns the database and has CREATEROLE. Only the jobs get its password.
database:
  host: ''
  port: 5432
  name: workmate
  user: workmate_owner
  # verify-full, no-verify or disable
  sslMode: verify-full
  password: ''
  # A Secret with the key password, in place of the above.
  existingSecret: ''
  # A Secret with the key url: a login that you have made for the API and the workers, where the user lacks CREATEROLE.
  appUrlSecret: ''

# One PostgreSQL pod, for trials.
postgresql:
  enabled: false
  image: postgres:18-bookworm
  size: 10Gi
  storageClass: ''
  resources:
    requests: { cpu: 100m, memory: 256Mi }

# Redis for the queue. Without it the queue is in PostgreSQL.
redis:
  url: ''
  # A Secret with the key url, in place of the above.
  existingSecret: ''

# The volume with repositories and attachments, which the API and the workers share. It is kept when the chart is uninstalled.
repositories:
  size: 50Gi
  storageClass: ''
  existingClaim: ''
  # For clusters without ReadWriteMany storage: a ReadWriteOnce volume, and every pod that mounts it on one node.
  oneNode: false

api:
  replicas: 2
  resources:
    requests: { cpu: 100m, memory: 384Mi }
    limits: { memory: 1Gi }
  autoscaling:
    enabled: false
    maxReplicas: 6
    cpuPercent: 200
    # Further entries for the HorizontalPodAutoscaler's `metrics`.
    metrics: []
  podAnnotations: {}

worker:
  replicas: 2
  # How long a worker that is told to stop may take to finish its turns. Those left then are taken up by another.
  drainSeconds: 3660
  resources:
    requests: { cpu: 250m, memory: 512Mi }
    limits: { memory: 2Gi }
  autoscaling:
    enabled: false
    maxReplicas: 10
    cpuPercent: 150
    metrics: []
  podAnnotations: {}

# Where Workmate's own pods run. Sandboxes have their own below.
nodeSelector: {}
tolerations: []

sandbox:
  # By default the release's namespace with "-sandboxes". Each release needs its own.
  namespace: ''
  createNamespace: true
  # An image of your own, built on workmate-sandbox.
  image: ''
  # Names of Secrets in the sandboxes' namespace.
  pullSecrets: []
  # For example gvisor or kata.
  runtimeClassName: ''
  priorityClassName: ''
  storageClass: ''
  nodeSelector: {}
  tolerations: []
  # The `hard` of a ResourceQuota for all sandboxes together, such as { limits.memory: 200Gi }.
  quota: {}
  # Lets agents work although a canary pod can reach the network. They can then reach whatever a pod can.
  acceptUnenforcedNetworkPolicy: false

service:
  type: ClusterIP
  port: 7420
  annotations: {}

ingress:
  enabled: false
  host: ''
  className: ''
  # Without it the ingress has no `tls` entry, for where TLS ends at a load balancer.
  tlsSecret: ''
  annotations: {}

# A ConfigMap whose key ca.crt holds further certificates to trust: your database's, your proxy's.
caConfigMap: ''

# Variables of docs/settings.md and docs/observability.md, for the API and the workers. If you scrape the pods and also
# set an OTLP endpoint, set OTEL_METRICS_EXPORTER to none, or every metric counts twice.
settings:
  # Each measurement is a pod, and a tenant's claim has a size of its own.
  WORKMATE_STORAGE_SECONDS: 300

# Entries of a container's `env`, for those that come from Secrets.
extraEnv: []

monitoring:
  # These two need the Prometheus Operator.
  podMonitor: false
  rules: false
  # A ConfigMap that Grafana's sidecar picks up.
  dashboard: false
  labels: {}

backup:
  # A cron expression. Empty means no backups.
  schedule: ''
  # The claim that they are written to.
  existingClaim: ''
  keep: 7
  # A file on that claim. While it is set, the release restores it and runs no API or worker.
  restore: ''
