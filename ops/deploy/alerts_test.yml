# promtool test rules alerts_test.yml
rule_files: [alerts.yml]
evaluation_interval: 1m

tests:
  - name: BarricadeNodeDown fires when a node stays down
    interval: 1m
    input_series:
      - series: up{job="barricade",instance="a"}
        values: 1 1 0x10
      - series: up{job="barricade",instance="b"}
        values: 1x12
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="BarricadeNodeDown",alertstate="firing"})
        eval_time: 5m
        exp_samples: [{ labels: '{instance="a"}', value: 1 }]

  - name: BarricadeNodeDown is quiet when a node restarts
    interval: 1m
    input_series:
      - series: up{job="barricade",instance="a"}
        values: 1 1 1 0 1 1
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="BarricadeNodeDown",alertstate="firing"})
        eval_time: 3m
        exp_samples: []

  - name: BarricadeAllNodesDown fires when both nodes are down
    interval: 1m
    input_series:
      - series: up{job="barricade",instance="a"}
        values: 1 1 0x10
      - series: up{job="barricade",instance="b"}
        values: 1 1 0x10
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="BarricadeAllNodesDown",alertstate="firing"})
        eval_time: 5m
        exp_samples: [{ labels: '{}', value: 1 }]

  - name: BarricadeAllNodesDown is quiet when one node is left
    interval: 1m
    input_series:
      - series: up{job="barricade",instance="a"}
        values: 0x10
      - series: up{job="barricade",instance="b"}
        values: 1x10
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="BarricadeAllNodesDown",alertstate="firing"})
        eval_time: 5m
        exp_samples: []

  - name: BarricadeNodeNotReady fires when a node has no lease
    interval: 1m
    input_series:
      - series: barricade_ready{job="barricade",instance="a"}
        values: 0x10
      - series: barricade_database_up{job="barricade",instance="a"}
        values: 1x120
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="BarricadeNodeNotReady",alertstate="firing"})
        eval_time: 5m
        exp_samples: [{ labels: '{instance="a"}', value: 1 }]

  - name: BarricadeNodeNotReady is quiet when the database is why
    interval: 1m
    input_series:
      - series: barricade_ready{job="barricade",instance="a"}
        values: 0x10
      - series: barricade_database_up{job="barricade",instance="a"}
        values: 0x120
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="BarricadeNodeNotReady",alertstate="firing"})
        eval_time: 5m
        exp_samples: []

  - name: BarricadeNodeRestarting fires when a node restarts every minute
    interval: 1m
    input_series:
      - series: process_start_time_seconds{job="barricade",instance="a"}
        values: 0+60x10
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="BarricadeNodeRestarting",alertstate="firing"})
        eval_time: 5m
        exp_samples: [{ labels: '{instance="a"}', value: 1 }]

  - name: BarricadeNodeRestarting is quiet when a deploy and its rollback
    interval: 1m
    input_series:
      - series: process_start_time_seconds{job="barricade",instance="a"}
        values: 0 0 120 120 240x5
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="BarricadeNodeRestarting",alertstate="firing"})
        eval_time: 5m
        exp_samples: []

  - name: BarricadeDatabaseAway fires when one node is cut off
    interval: 1m
    input_series:
      - series: barricade_database_up{job="barricade",instance="a"}
        values: 1 1 0x5
      - series: barricade_database_up{job="barricade",instance="b"}
        values: 1x120
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="BarricadeDatabaseAway",alertstate="firing"})
        eval_time: 3m
        exp_samples: [{ labels: '{instance="a"}', value: 1 }]

  - name: BarricadeDatabaseAway is quiet when the database is back
    interval: 1m
    input_series:
      - series: barricade_database_up{job="barricade",instance="a"}
        values: 1 1 0 0 1 1
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="BarricadeDatabaseAway",alertstate="firing"})
        eval_time: 4m
        exp_samples: []

  - name: BarricadeGaugesStale fires when reads keep failing
    interval: 1m
    input_series:
      - series: barricade_gauges_fresh{job="barricade",instance="a"}
        values: 0x10
      - series: barricade_database_up{job="barricade",instance="a"}
        values: 1x120
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="BarricadeGaugesStale",alertstate="firing"})
        eval_time: 8m
        exp_samples: [{ labels: '{instance="a"}', value: 1 }]

  - name: BarricadeGaugesStale is quiet when the database is why
    interval: 1m
    input_series:
      - series: barricade_gauges_fresh{job="barricade",instance="a"}
        values: 0x10
      - series: barricade_database_up{job="barricade",instance="a"}
        values: 0x120
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="BarricadeGaugesStale",alertstate="firing"})
        eval_time: 8m
        exp_samples: []

  - name: BarricadeConnectionsNearLimit fires when both kinds together fill it
    interval: 1m
    input_series:
      - series: barricade_connections{job="barricade",instance="a",kind="http"}
        values: 40x10
      - series: barricade_connections{job="barricade",instance="a",kind="socket"}
        values: 45x10
      - series: barricade_max_connections{job="barricade",instance="a"}
        values: 100x10
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="BarricadeConnectionsNearLimit",alertstate="firing"})
        eval_time: 8m
        exp_samples: [{ labels: '{instance="a"}', value: 1 }]

  - name: BarricadeConnectionsNearLimit is quiet when there is room
    interval: 1m
    input_series:
      - series: barricade_connections{job="barricade",instance="a",kind="socket"}
        values: 79x10
      - series: barricade_max_connections{job="barricade",instance="a"}
        values: 100x10
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="BarricadeConnectionsNearLimit",alertstate="firing"})
        eval_time: 8m
        exp_samples: []

  - name: BarricadeInternalErrors fires when one request fails
    interval: 1m
    input_series:
      - series: barricade_refusals_total{job="barricade",instance="a",transport="http",code="internal"}
        values: 0 0 1x10
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="BarricadeInternalErrors",alertstate="firing"})
        eval_time: 5m
        exp_samples: [{ labels: '{instance="a"}', value: 1 }]

  - name: BarricadeInternalErrors is quiet when clients make mistakes
    interval: 1m
    input_series:
      - series: barricade_refusals_total{job="barricade",instance="a",transport="http",code="bad_json"}
        values: 0+100x10
      - series: barricade_refusals_total{job="barricade",instance="a",transport="http",code="internal"}
        values: 3x10
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="BarricadeInternalErrors",alertstate="firing"})
        eval_time: 5m
        exp_samples: []

  - name: BarricadeLogLinesDropped fires when lines are lost
    interval: 1m
    input_series:
      - series: barricade_log_lines_dropped_total{job="barricade",instance="a"}
        values: 0 0 7x10
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="BarricadeLogLinesDropped",alertstate="firing"})
        eval_time: 5m
        exp_samples: [{ labels: '{instance="a"}', value: 1 }]

  - name: BarricadeLogLinesDropped is quiet when that was long ago
    interval: 1m
    input_series:
      - series: barricade_log_lines_dropped_total{job="barricade",instance="a"}
        values: 0 0 7x20
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="BarricadeLogLinesDropped",alertstate="firing"})
        eval_time: 20m
        exp_samples: []

  - name: BarricadeTimersLate fires when 5% are late
    interval: 1m
    input_series:
      - series: barricade_timer_lateness_seconds_bucket{job="barricade",instance="a",le="0.1"}
        values: 0+950x30
      - series: barricade_timer_lateness_seconds_count{job="barricade",instance="a"}
        values: 0+1000x30
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="BarricadeTimersLate",alertstate="firing"})
        eval_time: 10m
        exp_samples: [{ labels: '{instance="a"}', value: 1 }]

  - name: BarricadeTimersLate is quiet when 0.5% are late
    interval: 1m
    input_series:
      - series: barricade_timer_lateness_seconds_bucket{job="barricade",instance="a",le="0.1"}
        values: 0+995x30
      - series: barricade_timer_lateness_seconds_count{job="barricade",instance="a"}
        values: 0+1000x30
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="BarricadeTimersLate",alertstate="firing"})
        eval_time: 10m
        exp_samples: []

  - name: BarricadeTimersLate is quiet when the node is idle
    interval: 1m
    input_series:
      - series: barricade_timer_lateness_seconds_bucket{job="barricade",instance="a",le="0.1"}
        values: 5x20
      - series: barricade_timer_lateness_seconds_count{job="barricade",instance="a"}
        values: 9x20
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="BarricadeTimersLate",alertstate="firing"})
        eval_time: 10m
        exp_samples: []

  - name: BarricadeMovesSlow fires when 5% are slow
    interval: 1m
    input_series:
      - series: barricade_move_duration_seconds_bucket{job="barricade",instance="a",le="0.2"}
        values: 0+950x30
      - series: barricade_move_duration_seconds_count{job="barricade",instance="a"}
        values: 0+1000x30
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="BarricadeMovesSlow",alertstate="firing"})
        eval_time: 10m
        exp_samples: [{ labels: '{instance="a"}', value: 1 }]

  - name: BarricadeMovesSlow is quiet when 0.5% are slow
    interval: 1m
    input_series:
      - series: barricade_move_duration_seconds_bucket{job="barricade",instance="a",le="0.2"}
        values: 0+995x30
      - series: barricade_move_duration_seconds_count{job="barricade",instance="a"}
        values: 0+1000x30
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="BarricadeMovesSlow",alertstate="firing"})
        eval_time: 10m
        exp_samples: []

  - name: BarricadeTimeoutSpike fires when timeouts and abandonments leap
    interval: 1m
    input_series:
      - series: barricade_match_endings_total{job="barricade",instance="a",outcome="win",reason="timeout"}
        values: 0+1x70 74+4x10
      - series: barricade_match_endings_total{job="barricade",instance="a",outcome="win",reason="abandoned"}
        values: 0x70 4+4x10
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="BarricadeTimeoutSpike",alertstate="firing"})
        eval_time: 75m
        exp_samples: [{ labels: '{instance="a"}', value: 1 }]

  - name: BarricadeTimeoutSpike is quiet when there are many, as always
    interval: 1m
    input_series:
      - series: barricade_match_endings_total{job="barricade",instance="a",outcome="win",reason="timeout"}
        values: 0+20x80
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="BarricadeTimeoutSpike",alertstate="firing"})
        eval_time: 75m
        exp_samples: []

  - name: BarricadeTimeoutSpike is quiet when there are a few, after none
    interval: 1m
    input_series:
      - series: barricade_match_endings_total{job="barricade",instance="a",outcome="win",reason="timeout"}
        values: 0x70 1+1x10
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="BarricadeTimeoutSpike",alertstate="firing"})
        eval_time: 75m
        exp_samples: []

  - name: BarricadeTimeoutSpike is quiet when wins leap
    interval: 1m
    input_series:
      - series: barricade_match_endings_total{job="barricade",instance="a",outcome="win",reason="goal"}
        values: 0x70 50+50x10
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="BarricadeTimeoutSpike",alertstate="firing"})
        eval_time: 75m
        exp_samples: []

  - name: BarricadeDisconnectSpike fires when disconnects leap
    interval: 1m
    input_series:
      - series: barricade_disconnects_total{job="barricade",instance="a"}
        values: 0+2x70 160+20x10
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="BarricadeDisconnectSpike",alertstate="firing"})
        eval_time: 75m
        exp_samples: [{ labels: '{instance="a"}', value: 1 }]

  - name: BarricadeDisconnectSpike is quiet when there are many, as always
    interval: 1m
    input_series:
      - series: barricade_disconnects_total{job="barricade",instance="a"}
        values: 0+50x80
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="BarricadeDisconnectSpike",alertstate="firing"})
        eval_time: 75m
        exp_samples: []

  - name: BarricadeDisconnectSpike is quiet when there are a few, after none
    interval: 1m
    input_series:
      - series: barricade_disconnects_total{job="barricade",instance="a"}
        values: 0x70 2+2x10
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="BarricadeDisconnectSpike",alertstate="firing"})
        eval_time: 75m
        exp_samples: []

  - name: BarricadeIncidentLong fires when an incident is left open
    interval: 1m
    input_series:
      - series: barricade_incident_active{job="barricade",instance="a"}
        values: 1x10
      - series: barricade_database_up{job="barricade",instance="a"}
        values: 1x120
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="BarricadeIncidentLong",alertstate="firing"})
        eval_time: 8m
        exp_samples: [{ labels: '{instance="a"}', value: 1 }]

  - name: BarricadeIncidentLong is quiet when it is cleared
    interval: 1m
    input_series:
      - series: barricade_incident_active{job="barricade",instance="a"}
        values: 0 0 0 1 1 1 0x5
      - series: barricade_database_up{job="barricade",instance="a"}
        values: 1x120
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="BarricadeIncidentLong",alertstate="firing"})
        eval_time: 8m
        exp_samples: []

  - name: BarricadeIncidentLong is quiet when the database is why
    interval: 1m
    input_series:
      - series: barricade_incident_active{job="barricade",instance="a"}
        values: 1x10
      - series: barricade_database_up{job="barricade",instance="a"}
        values: 0x120
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="BarricadeIncidentLong",alertstate="firing"})
        eval_time: 8m
        exp_samples: []

  - name: BarricadeMatchesOwnerless fires when nobody adopts them
    interval: 1m
    input_series:
      - series: barricade_cluster_ownerless_matches{job="barricade",instance="a"}
        values: 3x10
      - series: barricade_cluster_ownerless_matches{job="barricade",instance="b"}
        values: 3x10
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="BarricadeMatchesOwnerless",alertstate="firing"})
        eval_time: 5m
        exp_samples: [{ labels: '{}', value: 1 }]

  - name: BarricadeMatchesOwnerless is quiet when they are adopted
    interval: 1m
    input_series:
      - series: barricade_cluster_ownerless_matches{job="barricade",instance="a"}
        values: 0 0 0 0 40 40 0
      - series: barricade_cluster_ownerless_matches{job="barricade",instance="b"}
        values: 0 0 0 0 40 40 0
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="BarricadeMatchesOwnerless",alertstate="firing"})
        eval_time: 5m
        exp_samples: []

  - name: BarricadeStakingStopped fires when it is forgotten
    interval: 1m
    input_series:
      - series: barricade_cluster_staking_paused{job="barricade",instance="a"}
        values: 1x80
      - series: barricade_cluster_staking_paused{job="barricade",instance="b"}
        values: 1x80
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="BarricadeStakingStopped",alertstate="firing"})
        eval_time: 70m
        exp_samples: [{ labels: '{}', value: 1 }]

  - name: BarricadeStakingStopped is quiet when it is restarted
    interval: 1m
    input_series:
      - series: barricade_cluster_staking_paused{job="barricade",instance="a"}
        values: 1x30 0x50
      - series: barricade_cluster_staking_paused{job="barricade",instance="b"}
        values: 1x30 0x50
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="BarricadeStakingStopped",alertstate="firing"})
        eval_time: 70m
        exp_samples: []

  - name: BarricadeSettlementStuck fires when a wallet stays locked
    interval: 1m
    input_series:
      - series: barricade_oldest_unsettled_result_age_seconds{job="barricade",instance="a"}
        values: 0+60x5
      - series: barricade_database_up{job="barricade",instance="a"}
        values: 1x120
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="BarricadeSettlementStuck",alertstate="firing"})
        eval_time: 3m
        exp_samples: [{ labels: '{instance="a"}', value: 1 }]

  - name: BarricadeSettlementStuck is quiet when results wait briefly
    interval: 1m
    input_series:
      - series: barricade_oldest_unsettled_result_age_seconds{job="barricade",instance="a"}
        values: 2x5
      - series: barricade_database_up{job="barricade",instance="a"}
        values: 1x120
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="BarricadeSettlementStuck",alertstate="firing"})
        eval_time: 3m
        exp_samples: []

  - name: BarricadeSettlementStuck is quiet when the database is why
    interval: 1m
    input_series:
      - series: barricade_oldest_unsettled_result_age_seconds{job="barricade",instance="a"}
        values: 0+60x5
      - series: barricade_database_up{job="barricade",instance="a"}
        values: 0x120
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="BarricadeSettlementStuck",alertstate="firing"})
        eval_time: 3m
        exp_samples: []

  - name: BarricadeStakesStuck fires when a match goes nowhere
    interval: 1m
    input_series:
      - series: barricade_cluster_longest_match_silence_seconds{job="barricade",instance="a"}
        values: 0+60x30
      - series: barricade_cluster_longest_match_silence_seconds{job="barricade",instance="b"}
        values: 0+60x30
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="BarricadeStakesStuck",alertstate="firing"})
        eval_time: 20m
        exp_samples: [{ labels: '{}', value: 1 }]

  - name: BarricadeStakesStuck is quiet when an outage ends it in time
    interval: 1m
    input_series:
      - series: barricade_cluster_longest_match_silence_seconds{job="barricade",instance="a"}
        values: 0+60x12
      - series: barricade_cluster_longest_match_silence_seconds{job="barricade",instance="b"}
        values: 0+60x12
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="BarricadeStakesStuck",alertstate="firing"})
        eval_time: 12m
        exp_samples: []

  - name: BarricadeAuditFailed fires when an audit finds something
    interval: 1m
    input_series:
      - series: barricade_cluster_last_audit_findings{job="barricade",instance="a"}
        values: 0 0 2x5
      - series: barricade_cluster_last_audit_findings{job="barricade",instance="b"}
        values: 0 0 2x5
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="BarricadeAuditFailed",alertstate="firing"})
        eval_time: 3m
        exp_samples: [{ labels: '{}', value: 1 }]

  - name: BarricadeAuditFailed is quiet when the next one passes
    interval: 1m
    input_series:
      - series: barricade_cluster_last_audit_findings{job="barricade",instance="a"}
        values: 0 2 2 0x5
      - series: barricade_cluster_last_audit_findings{job="barricade",instance="b"}
        values: 0 2 2 0x5
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="BarricadeAuditFailed",alertstate="firing"})
        eval_time: 5m
        exp_samples: []

  - name: BarricadeAuditOverdue fires when the last ran 26 hours before the start
    interval: 1m
    input_series:
      - series: barricade_cluster_last_audit_timestamp_seconds{job="barricade",instance="a"}
        values: -93600x70
      - series: barricade_cluster_last_audit_timestamp_seconds{job="barricade",instance="b"}
        values: -93600x70
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="BarricadeAuditOverdue",alertstate="firing"})
        eval_time: 65m
        exp_samples: [{ labels: '{}', value: 1 }]

  - name: BarricadeAuditOverdue is quiet when the last ran a day before the start
    interval: 1m
    input_series:
      - series: barricade_cluster_last_audit_timestamp_seconds{job="barricade",instance="a"}
        values: -86400x70
      - series: barricade_cluster_last_audit_timestamp_seconds{job="barricade",instance="b"}
        values: -86400x70
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="BarricadeAuditOverdue",alertstate="firing"})
        eval_time: 65m
        exp_samples: []

  - name: BarricadeSealStale fires when nothing seals
    interval: 1m
    input_series:
      - series: barricade_cluster_oldest_unsealed_age_seconds{job="barricade",instance="a"}
        values: 0+60x10
      - series: barricade_cluster_oldest_unsealed_age_seconds{job="barricade",instance="b"}
        values: 0+60x10
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="BarricadeSealStale",alertstate="firing"})
        eval_time: 6m
        exp_samples: [{ labels: '{}', value: 1 }]

  - name: BarricadeSealStale is quiet when the sealer catches up
    interval: 1m
    input_series:
      - series: barricade_cluster_oldest_unsealed_age_seconds{job="barricade",instance="a"}
        values: 1x4 200 90 1
      - series: barricade_cluster_oldest_unsealed_age_seconds{job="barricade",instance="b"}
        values: 1x4 200 90 1
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="BarricadeSealStale",alertstate="firing"})
        eval_time: 6m
        exp_samples: []

  - name: BarricadeOutboxStuck fires when the provider stays away
    interval: 1m
    input_series:
      - series: barricade_cluster_oldest_order_age_seconds{job="barricade",instance="a"}
        values: 0+60x30
      - series: barricade_cluster_oldest_order_age_seconds{job="barricade",instance="b"}
        values: 0+60x30
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="BarricadeOutboxStuck",alertstate="firing"})
        eval_time: 20m
        exp_samples: [{ labels: '{}', value: 1 }]

  - name: BarricadeOutboxStuck is quiet when a retry gets through
    interval: 1m
    input_series:
      - series: barricade_cluster_oldest_order_age_seconds{job="barricade",instance="a"}
        values: 0+60x10 0x20
      - series: barricade_cluster_oldest_order_age_seconds{job="barricade",instance="b"}
        values: 0+60x10 0x20
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="BarricadeOutboxStuck",alertstate="firing"})
        eval_time: 20m
        exp_samples: []

  - name: BarricadeCashShort fires when the house has paid out more than it earned
    interval: 1m
    input_series:
      - series: barricade_cluster_surplus_minor_units{job="barricade",instance="a"}
        values: 80+0x5 -20+0x25
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="BarricadeCashShort",alertstate="firing"})
        eval_time: 20m
        exp_samples: [{ labels: '{}', value: 1 }]

  - name: BarricadeCashShort is quiet when a debt is soon repaid
    interval: 1m
    input_series:
      - series: barricade_cluster_surplus_minor_units{job="barricade",instance="a"}
        values: 80+0x5 -20+0x2 0+0x23
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="BarricadeCashShort",alertstate="firing"})
        eval_time: 20m
        exp_samples: []

  - name: BarricadePaymentEventsRefused fires when an event stays refused
    interval: 1m
    input_series:
      - series: barricade_cluster_refused_events{job="barricade",instance="a"}
        values: 0 1+0x30
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="BarricadePaymentEventsRefused",alertstate="firing"})
        eval_time: 20m
        exp_samples: [{ labels: '{}', value: 1 }]

  - name: BarricadePaymentEventsRefused is quiet when a retry is taken
    interval: 1m
    input_series:
      - series: barricade_cluster_refused_events{job="barricade",instance="a"}
        values: 0 1+0x5 0+0x25
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="BarricadePaymentEventsRefused",alertstate="firing"})
        eval_time: 20m
        exp_samples: []

  - name: BarricadeWebhookSignaturesWrong fires when there is one
    interval: 1m
    input_series:
      - series: barricade_refusals_total{job="barricade",instance="a",transport="http",code="bad_signature"}
        values: 0+0x15 1+0x15
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="BarricadeWebhookSignaturesWrong",alertstate="firing"})
        eval_time: 20m
        exp_samples: [{ labels: '{}', value: 1 }]

  - name: BarricadeWebhookSignaturesWrong is quiet when they are old
    interval: 1m
    input_series:
      - series: barricade_refusals_total{job="barricade",instance="a",transport="http",code="bad_signature"}
        values: 7+0x30
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="BarricadeWebhookSignaturesWrong",alertstate="firing"})
        eval_time: 20m
        exp_samples: []

  - name: BarricadeWithdrawalHeld fires when a day has passed
    interval: 1m
    input_series:
      - series: barricade_cluster_oldest_held_withdrawal_age_seconds{job="barricade",instance="a"}
        values: 86000+60x30
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="BarricadeWithdrawalHeld",alertstate="firing"})
        eval_time: 20m
        exp_samples: [{ labels: '{}', value: 1 }]

  - name: BarricadeWithdrawalHeld is quiet when less has
    interval: 1m
    input_series:
      - series: barricade_cluster_oldest_held_withdrawal_age_seconds{job="barricade",instance="a"}
        values: 80000+60x30
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="BarricadeWithdrawalHeld",alertstate="firing"})
        eval_time: 20m
        exp_samples: []

  - name: BarricadeWithdrawalUnresolved fires when three days have passed
    interval: 1m
    input_series:
      - series: barricade_cluster_oldest_unknown_outcome_age_seconds{job="barricade",instance="a"}
        values: 259000+60x30
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="BarricadeWithdrawalUnresolved",alertstate="firing"})
        eval_time: 20m
        exp_samples: [{ labels: '{}', value: 1 }]

  - name: BarricadeWithdrawalUnresolved is quiet when only a weekend has
    interval: 1m
    input_series:
      - series: barricade_cluster_oldest_unknown_outcome_age_seconds{job="barricade",instance="a"}
        values: 200000+60x30
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="BarricadeWithdrawalUnresolved",alertstate="firing"})
        eval_time: 20m
        exp_samples: []

  - name: BarricadeScreeningBehind fires when the wait keeps growing
    interval: 1m
    input_series:
      - series: barricade_cluster_oldest_unscreened_age_seconds{job="barricade",instance="a"}
        values: 0+60x30
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="BarricadeScreeningBehind",alertstate="firing"})
        eval_time: 20m
        exp_samples: [{ labels: '{}', value: 1 }]

  - name: BarricadeScreeningBehind is quiet when it is short
    interval: 1m
    input_series:
      - series: barricade_cluster_oldest_unscreened_age_seconds{job="barricade",instance="a"}
        values: 120x30
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="BarricadeScreeningBehind",alertstate="firing"})
        eval_time: 20m
        exp_samples: []

  - name: BarricadeJobOverdue fires when a job keeps failing
    interval: 1m
    input_series:
      - series: barricade_cluster_job_delay_seconds{job="barricade",instance="a"}
        values: 0+60x30
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="BarricadeJobOverdue",alertstate="firing"})
        eval_time: 15m
        exp_samples: [{ labels: '{}', value: 1 }]

  - name: BarricadeJobOverdue is quiet when a retry succeeds
    interval: 1m
    input_series:
      - series: barricade_cluster_job_delay_seconds{job="barricade",instance="a"}
        values: 0+60x5 0x25
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="BarricadeJobOverdue",alertstate="firing"})
        eval_time: 15m
        exp_samples: []
