# Prometheus rules. They expect the scrape job to be named podmuster, as the ServiceMonitor names it.
groups:
  - name: podmuster
    rules:
      - alert: PodmusterDown
        expr: absent(up{job="podmuster"} == 1)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No replica of Podmuster is up, so gang pods cannot be created.
          runbook: docs/runbook.md#podmuster-is-down
      - alert: PodmusterCallsFail
        expr: >-
          sum(rate(apiserver_admission_webhook_rejection_count{name=~".+[.]podmuster[.]io", error_type="calling_webhook_error"}[5m])) > 0
          or sum(rate(apiserver_admission_webhook_fail_open_count{name=~".+[.]podmuster[.]io"}[5m])) > 0
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: The API server's calls to Podmuster fail.
          runbook: docs/runbook.md#podmuster-is-down
      - alert: PodmusterHasNoLeader
        expr: max(podmuster_leader) == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No replica holds the Lease, so no gate is lifted.
          runbook: docs/runbook.md#pods-are-stuck-gated
      - alert: PodmusterPodsStuckGated
        expr: max(podmuster_oldest_gated_pod_age_seconds) > 900
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A pod has waited behind Podmuster's gate for {{ $value | humanizeDuration }}.
          runbook: docs/runbook.md#pods-are-stuck-gated
      - alert: PodmusterNativeGangCannotForm
        expr: max by (reason) (podmuster_waiting_groups{reason=~"SchedulingGroupDropped|PodGroupBlocked"}) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A gang will not start until someone recreates or deletes pods ({{ $labels.reason }}).
          runbook: docs/runbook.md#pods-are-stuck-gated
      - alert: PodmusterGangNotEnforced
        expr: max(podmuster_waiting_groups{reason="PodGroupNotAGang"}) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Pods that ask for a gang are in a basic PodGroup, and start one by one.
          runbook: docs/runbook.md#a-job-starts-without-its-gang
      - alert: PodmusterCannotRelease
        expr: sum(rate(podmuster_release_failures_total[5m])) > 0
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: The API server refuses the patches that lift Podmuster's gate.
          runbook: docs/runbook.md#pods-are-stuck-gated
      - alert: PodmusterGangHoldsAcceleratorsIdle
        expr: max by (namespace, resource) (sum without (cause) (podmuster_stuck_accelerators{use="idle"})) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: Incomplete gangs in namespace {{ $labels.namespace }} hold {{ $value }} {{ $labels.resource }} idle.
          runbook: docs/runbook.md#a-gang-is-stuck
      - alert: PodmusterGangCannotStart
        expr: max by (namespace, cause) (podmuster_stuck_gangs{cause=~"invalid|never-fits|quota-deadlock"}) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: A gang in namespace {{ $labels.namespace }} will not start by waiting ({{ $labels.cause }}).
          runbook: docs/runbook.md#a-gang-is-stuck
      - alert: PodmusterReviewErrors
        expr: sum(rate(podmuster_reviews_total{outcome=~"error|shed"}[5m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Podmuster fails or sheds reviews, which failurePolicy then decides.
          runbook: docs/runbook.md#other-alerts
      - alert: PodmusterSlowReviews
        expr: histogram_quantile(0.99, sum by (le) (rate(podmuster_review_duration_seconds_bucket[5m]))) > 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: One review in a hundred takes over a second.
          runbook: docs/runbook.md#other-alerts
      - alert: PodmusterCacheUnhealthy
        expr: min by (resource) (podmuster_cache_healthy) == 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Podmuster cannot watch {{ $labels.resource }}.
          runbook: docs/runbook.md#other-alerts
      - alert: PodmusterCachesNearlyFull
        expr: max(sum without (resource) (podmuster_cache_bytes) / podmuster_cache_budget_bytes) > 0.85
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: Podmuster's caches hold {{ $value | humanizePercentage }} of what fits.
          runbook: docs/runbook.md#other-alerts
      - alert: PodmusterCachesFull
        expr: max by (resource) (podmuster_cache_dropped_namespaces) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Podmuster has no room for the {{ $labels.resource }} of some namespaces.
          runbook: docs/runbook.md#other-alerts
      - alert: PodmusterObjectSkipped
        expr: max by (resource) (podmuster_cache_skipped_objects) > 0
        for: 30m
        labels: {severity: info}
        annotations:
          summary: Some {{ $labels.resource }} are too large for Podmuster to read.
          runbook: docs/runbook.md#other-alerts
      - alert: PodmusterSettingsInvalid
        expr: min(podmuster_settings_valid) == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The settings file is broken. The last good settings hold, but a new replica will not start.
          runbook: docs/runbook.md#other-alerts
      - alert: PodmusterCertificateExpires
        expr: min by (certificate) (podmuster_certificate_expiry_timestamp_seconds) - time() < 86400
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: Podmuster's {{ $labels.certificate }} certificate expires within a day.
          runbook: docs/runbook.md#other-alerts
