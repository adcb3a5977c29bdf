# What to do about each alert is in docs/observability.md.
# Every API replica reports the gauges of the whole installation, so those are taken with max and never added up.
groups:
  - name: workmate-processes
    rules:
      - alert: WorkmateNoApi
        expr: absent(workmate_up{process="api"})
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: No API process is ready, so no message comes in.
          description: Read the API's log for why it does not start, and check that Prometheus can scrape it.
      - alert: WorkmateNoWorker
        expr: absent(workmate_up{process="worker"})
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: No worker is ready, so no bot answers.
          description: Messages are stored meanwhile. Read the worker's log for why it does not start.
      - alert: WorkmateDatabaseDown
        expr: count by (process) (workmate_up unless workmate_database_up == 1)
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: PostgreSQL does not answer {{ $value }} {{ $labels.process }} processes.
          description: Check the server, its disk and its limit of connections. The processes reconnect by themselves.
      - alert: WorkmateApiErrors
        # Other services use the same name. A 502 reports a tenant's provider or platform, and is left out.
        expr: >-
          sum(increase(http_server_request_duration_seconds_count{http_response_status_code=~"500|503"}[10m]) and on (job, instance) workmate_up) >= 10
          > 0.02 * sum(increase(http_server_request_duration_seconds_count[10m]) and on (job, instance) workmate_up)
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: More than 2% of the requests to the API fail inside Workmate.
          description: Find the route on the dashboard, and its errors in the API's log.

  - name: workmate-turns
    rules:
      - alert: WorkmateTurnsUnattended
        expr: max(workmate_turns_unattended_age_seconds) > 120
        for: 3m
        labels: { severity: critical }
        annotations:
          summary: A turn that is {{ $value | humanizeDuration }} old has no worker.
          description: Check that workers run, have free places, and reach the queue and the database.
      - alert: WorkmateWorkersFull
        expr: sum(workmate_worker_places{state="busy"}) / sum(workmate_worker_places) > 0.9
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: More than 90% of the workers' places are taken.
          description: Add workers, or raise WORKMATE_WORKER_TURNS if their machines have room.
      - alert: WorkmateQueueSlow
        expr: >-
          histogram_quantile(0.5, sum by (le) (rate(workmate_turn_queue_wait_seconds_bucket[15m]))) > 30
          and sum(increase(workmate_turn_queue_wait_seconds_count[15m])) >= 10
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Half of all turns wait more than 30 seconds to begin.
          description: Add workers if they are full. If not, tenants are at their own limit of turns at once.
      - alert: WorkmateTurnsFailing
        expr: >-
          sum(increase(workmate_turn_failures_total{code!~"budget_exceeded|storage_full|storage_limit"}[15m])) >= 5
          > 0.25 * sum(increase(workmate_turn_outcomes_total[15m]))
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: More than a quarter of the turns fail.
          description: Find the failure's code on the dashboard, and look it up in docs/turns.md.
      - alert: WorkmateTurnsCutOff
        expr: sum(increase(workmate_turn_retries_total[15m])) >= 5
        for: 20m
        labels: { severity: warning }
        annotations:
          summary: Turns keep being cut off and taken up again.
          description: Look for workers or sandboxes that are killed, most often for their memory.
      - alert: WorkmateInternalErrors
        expr: sum by (code) (increase(workmate_turn_failures_total{code=~"internal_error|outage|workspace_unavailable"}[15m])) > 0
        labels: { severity: warning }
        annotations:
          summary: A turn has failed with {{ $labels.code }}.
          description: Search the worker's log for "a turn failed", and check the volume of the data folder.
      - alert: WorkmateSandboxesFailing
        expr: sum(increase(workmate_turn_failures_total{code="sandbox_unavailable"}[10m])) >= 3
        labels: { severity: critical }
        annotations:
          summary: Sandboxes cannot be started.
          description: The worker's log gives the reason, under "a sandbox could not be started".

  - name: workmate-models
    rules:
      - alert: WorkmateOfferedModelUnavailable
        expr: sum(increase(workmate_turn_failures_total{code="operator_model_unavailable"}[10m])) > 0
        labels: { severity: critical }
        annotations:
          summary: A model that the operator offers cannot be used.
          description: Mend the key, the credit or the model's id of the provider that the worker's log names.
      - alert: WorkmateProviderFailing
        expr: >-
          sum by (gen_ai_provider_name) (increase(gen_ai_client_operation_duration_seconds_count{workmate_key_owner!="", error_type=~"provider_(error|unreachable|rate_limited|stream_cut)"}[10m])) >= 10
          > 0.2 * sum by (gen_ai_provider_name) (increase(gen_ai_client_operation_duration_seconds_count{workmate_key_owner!=""}[10m]))
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: More than a fifth of the calls to {{ $labels.gen_ai_provider_name }} fail.
          description: Check the provider's status and rate limits, and the workers' way out to the internet.

  - name: workmate-channels
    rules:
      - alert: WorkmateChannelsDown
        expr: >-
          sum by (platform) (max by (platform, health) (workmate_channels{health=~"down|connecting"}))
          / sum by (platform) (max by (platform, health) (workmate_channels)) > 0.25
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: '{{ $value | humanizePercentage }} of the channels on {{ $labels.platform }} are not connected.'
          description: Check the platform's status and the API's way out to it. Missed messages are fetched afterwards.
      - alert: WorkmateEventsFailing
        expr: >-
          sum by (platform) (increase(workmate_channel_events_total{result="failed"}[10m])) >= 5
          > 0.05 * sum by (platform) (increase(workmate_channel_events_total[10m]))
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: More than 5% of the events from {{ $labels.platform }} cannot be taken in.
          description: The error.type of the failed "receive" spans says whether the platform or the database is at fault.
      - alert: WorkmateDeliveriesStuck
        expr: max(workmate_deliveries_pending_age_seconds) > 900
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: A message has waited {{ $value | humanizeDuration }} to be posted.
          description: Search the logs for "a delivery failed". It is tried again for a day, and its room waits behind it.
      - alert: WorkmateDeliveriesFailing
        expr: >-
          sum by (platform) (increase(workmate_delivery_attempts_total{result="failed"}[15m])) >= 5
          > 0.1 * sum by (platform) (increase(workmate_delivery_attempts_total{result!="postponed"}[15m]))
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: More than a tenth of the messages to {{ $labels.platform }} are given up.
          description: Search the logs for "a delivery failed". The tenant's admin mends the app and sends them again.
