# Alerts for Prometheus. Each has an entry in docs/runbook.md, and tests in alerts_test.yml.
#
# Every node reports the same barricade_cluster_ gauges, so those take max() and never sum().
groups:
  - name: barricade-nodes
    rules:
      - alert: BarricadeNodeDown
        expr: up{job="barricade"} == 0
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: '{{ $labels.instance }} does not answer scrapes'
          runbook: docs/runbook.md#barricadenodedown

      - alert: BarricadeAllNodesDown
        expr: absent(up{job="barricade"} == 1)
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: 'No node answers scrapes'
          runbook: docs/runbook.md#barricadeallnodesdown

      - alert: BarricadeNodeNotReady
        expr: barricade_ready == 0 and barricade_database_up == 1
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: '{{ $labels.instance }} reaches the database, but takes no players'
          runbook: docs/runbook.md#barricadenodenotready

      - alert: BarricadeNodeRestarting
        expr: changes(process_start_time_seconds{job="barricade"}[15m]) >= 3
        labels:
          severity: warning
        annotations:
          summary: '{{ $labels.instance }} has restarted {{ $value }} times in 15 minutes'
          runbook: docs/runbook.md#barricadenoderestarting

      - alert: BarricadeDatabaseAway
        expr: barricade_database_up == 0
        for: 15s
        labels:
          severity: critical
        annotations:
          summary: '{{ $labels.instance }} cannot reach PostgreSQL, and play is paused'
          runbook: docs/runbook.md#barricadedatabaseaway

      - alert: BarricadeGaugesStale
        expr: barricade_gauges_fresh == 0 and barricade_database_up == 1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: '{{ $labels.instance }} cannot read the gauges that the alerts on money need'
          runbook: docs/runbook.md#barricadegaugesstale

      - alert: BarricadeConnectionsNearLimit
        expr: sum without (kind) (barricade_connections) / barricade_max_connections > 0.8
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: '{{ $labels.instance }} uses {{ $value | humanizePercentage }} of its connections'
          runbook: docs/runbook.md#barricadeconnectionsnearlimit

      - alert: BarricadeInternalErrors
        expr: |
          sum without (transport, code) (
            increase(barricade_refusals_total{code=~"internal|bad_reply"}[10m])
          ) > 0
        labels:
          severity: warning
        annotations:
          summary: '{{ $labels.instance }} has answered with 500'
          runbook: docs/runbook.md#barricadeinternalerrors

      - alert: BarricadeLogLinesDropped
        expr: increase(barricade_log_lines_dropped_total[10m]) > 0
        labels:
          severity: warning
        annotations:
          summary: 'The reader of the log of {{ $labels.instance }} is not keeping up'
          runbook: docs/runbook.md#barricadeloglinesdropped

  - name: barricade-play
    rules:
      - alert: BarricadeTimersLate
        expr: |
          1 - rate(barricade_timer_lateness_seconds_bucket{le="0.1"}[5m])
            / ignoring (le) rate(barricade_timer_lateness_seconds_count[5m]) > 0.01
        for: 2m
        labels:
          severity: warning
        annotations:
          summary: '{{ $value | humanizePercentage }} of the timers of {{ $labels.instance }} fire over 100 ms late'
          runbook: docs/runbook.md#barricadetimerslate

      - alert: BarricadeMovesSlow
        expr: |
          1 - rate(barricade_move_duration_seconds_bucket{le="0.2"}[5m])
            / ignoring (le) rate(barricade_move_duration_seconds_count[5m]) > 0.01
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: '{{ $value | humanizePercentage }} of the moves on {{ $labels.instance }} take over 200 ms'
          runbook: docs/runbook.md#barricademovesslow

      - alert: BarricadeTimeoutSpike
        expr: |
          sum without (outcome, reason) (
            increase(barricade_match_endings_total{reason=~"timeout|abandoned"}[5m])
          ) >= 10
          unless
          sum without (outcome, reason) (
            rate(barricade_match_endings_total{reason=~"timeout|abandoned"}[5m])
            - 3 * rate(barricade_match_endings_total{reason=~"timeout|abandoned"}[1h] offset 5m)
          ) <= 0
        labels:
          severity: critical
        annotations:
          summary: '{{ $value | printf "%.0f" }} matches on {{ $labels.instance }} ended by timeout or absence in 5 minutes'
          runbook: docs/runbook.md#barricadetimeoutspike

      - alert: BarricadeDisconnectSpike
        expr: |
          increase(barricade_disconnects_total[5m]) >= 20
          unless
          rate(barricade_disconnects_total[5m]) <= 3 * rate(barricade_disconnects_total[1h] offset 5m)
        labels:
          severity: warning
        annotations:
          summary: '{{ $value | printf "%.0f" }} players dropped from {{ $labels.instance }} in 5 minutes'
          runbook: docs/runbook.md#barricadedisconnectspike

      - alert: BarricadeIncidentLong
        expr: barricade_incident_active == 1 and barricade_database_up == 1
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: 'An incident has paused matches on {{ $labels.instance }} for 5 minutes'
          runbook: docs/runbook.md#barricadeincidentlong

      - alert: BarricadeMatchesOwnerless
        expr: max without (instance) (barricade_cluster_ownerless_matches) > 0
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: 'No node runs {{ $value }} lobbies and matches'
          runbook: docs/runbook.md#barricadematchesownerless

      - alert: BarricadeStakingStopped
        expr: max without (instance) (barricade_cluster_staking_paused) == 1
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: 'Staking has been stopped for an hour'
          runbook: docs/runbook.md#barricadestakingstopped

  - name: barricade-money
    rules:
      - alert: BarricadeSettlementStuck
        expr: barricade_oldest_unsettled_result_age_seconds > 30 and barricade_database_up == 1
        for: 15s
        labels:
          severity: critical
        annotations:
          summary: 'A result on {{ $labels.instance }} has waited {{ $value | humanizeDuration }} for its payout'
          runbook: docs/runbook.md#barricadesettlementstuck

      - alert: BarricadeStakesStuck
        expr: max without (instance) (barricade_cluster_longest_match_silence_seconds) > 900
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: 'A staked match has had no event for {{ $value | humanizeDuration }}'
          runbook: docs/runbook.md#barricadestakesstuck

      - alert: BarricadeAuditFailed
        expr: max without (instance) (barricade_cluster_last_audit_findings) > 0
        labels:
          severity: critical
        annotations:
          summary: 'The last audit has {{ $value }} findings'
          runbook: docs/runbook.md#barricadeauditfailed

      - alert: BarricadeAuditOverdue
        expr: time() - max without (instance) (barricade_cluster_last_audit_timestamp_seconds) > 26 * 3600
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: 'The daily audit has not finished for over 26 hours'
          runbook: docs/runbook.md#barricadeauditoverdue

      - alert: BarricadeSealStale
        expr: max without (instance) (barricade_cluster_oldest_unsealed_age_seconds) > 60
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: 'A posting has waited {{ $value | humanizeDuration }} to be sealed'
          runbook: docs/runbook.md#barricadesealstale

      - alert: BarricadeOutboxStuck
        expr: max without (instance) (barricade_cluster_oldest_order_age_seconds) > 900
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: 'An order has waited {{ $value | humanizeDuration }} for the payment provider'
          runbook: docs/runbook.md#barricadeoutboxstuck

      - alert: BarricadeCashShort
        expr: min without (instance) (barricade_cluster_surplus_minor_units) < 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: 'Cash and bank are short of what players are owed: the surplus is {{ $value }} minor units'
          runbook: docs/runbook.md#barricadecashshort

      - alert: BarricadePaymentEventsRefused
        expr: max without (instance) (barricade_cluster_refused_events) > 0
        for: 10m
        labels:
          severity: critical
        annotations:
          summary: '{{ $value }} payment events were refused and wait for finance'
          runbook: docs/runbook.md#barricadepaymenteventsrefused

      - alert: BarricadeWebhookSignaturesWrong
        expr: sum without (instance) (increase(barricade_refusals_total{code="bad_signature"}[1h])) > 0
        labels:
          severity: warning
        annotations:
          summary: '{{ $value | printf "%.0f" }} webhook deliveries were wrongly signed in the last hour'
          runbook: docs/runbook.md#barricadewebhooksignatureswrong

      - alert: BarricadeWithdrawalHeld
        expr: max without (instance) (barricade_cluster_oldest_held_withdrawal_age_seconds) > 24 * 3600
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: 'A withdrawal has waited {{ $value | humanizeDuration }} for finance'
          runbook: docs/runbook.md#barricadewithdrawalheld

      - alert: BarricadeWithdrawalUnresolved
        expr: max without (instance) (barricade_cluster_oldest_unknown_outcome_age_seconds) > 72 * 3600
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: 'An order has had no outcome for {{ $value | humanizeDuration }}'
          runbook: docs/runbook.md#barricadewithdrawalunresolved

      - alert: BarricadeScreeningBehind
        expr: max without (instance) (barricade_cluster_oldest_unscreened_age_seconds) > 600
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: 'A staked win has waited {{ $value | humanizeDuration }} to be screened'
          runbook: docs/runbook.md#barricadescreeningbehind

      - alert: BarricadeJobOverdue
        expr: max without (instance) (barricade_cluster_job_delay_seconds) > 600
        for: 1m
        labels:
          severity: warning
        annotations:
          summary: 'A background job is {{ $value | humanizeDuration }} overdue'
          runbook: docs/runbook.md#barricadejoboverdue
