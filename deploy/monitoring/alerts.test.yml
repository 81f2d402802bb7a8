# Run with: promtool test rules alerts.test.yml
# Each story has a moment when all is well, and one when its alert, and no other, fires.
rule_files: [alerts.yml]

tests:
  - name: a restart is no outage, but minutes of silence are
    interval: 1m
    input_series:
      - { series: 'up{job="dots-and-boxes"}', values: 1 0 1 1 0x10 }
    promql_expr_test:
      - { eval_time: 3m, expr: &firing 'count by (alertname) (ALERTS{alertstate="firing"})' }
      - { eval_time: 7m, expr: *firing, exp_samples: [{ labels: '{alertname="DotsDown"}', value: 1 }] }

  - name: a server that cannot save
    interval: 1m
    input_series:
      - { series: 'up{job="dots-and-boxes"}', values: 1x60 }
      - { series: 'dots_ready{job="dots-and-boxes"}', values: 1 1 0x5 }
    promql_expr_test:
      - { eval_time: 2m, expr: *firing }
      - { eval_time: 4m, expr: *firing, exp_samples: [{ labels: '{alertname="DotsCannotSave"}', value: 1 }] }

  - name: one failed save is let pass
    interval: 1m
    input_series:
      - { series: 'up{job="dots-and-boxes"}', values: 1x60 }
      - { series: 'dots_commit_failures_total{job="dots-and-boxes"}', values: 0 1 1 1 2+1x5 }
    promql_expr_test:
      - { eval_time: 3m, expr: *firing }
      - { eval_time: 8m, expr: *firing, exp_samples: [{ labels: '{alertname="DotsSavesFailing"}', value: 1 }] }

  - name: room for less than two copies of the database
    interval: 1m
    input_series:
      - { series: 'up{job="dots-and-boxes"}', values: 1x60 }
      - { series: 'dots_disk_free_bytes{job="dots-and-boxes"}', values: 9e9x15 5e9x15 }
      - { series: 'dots_database_bytes{job="dots-and-boxes"}', values: 3e9x31 }
    promql_expr_test:
      - { eval_time: 15m, expr: *firing }
      - { eval_time: 30m, expr: *firing, exp_samples: [{ labels: '{alertname="DotsDiskLow"}', value: 1 }] }

  - name: saves turn slow
    interval: 1m
    input_series:
      - { series: 'up{job="dots-and-boxes"}', values: 1x60 }
      - { series: 'dots_commit_seconds_bucket{job="dots-and-boxes", le="0.1"}', values: 0+100x15 1500x20 }
      - { series: 'dots_commit_seconds_bucket{job="dots-and-boxes", le="1"}', values: 0+100x36 }
      - { series: 'dots_commit_seconds_bucket{job="dots-and-boxes", le="+Inf"}', values: 0+100x36 }
    promql_expr_test:
      - { eval_time: 15m, expr: *firing }
      - { eval_time: 30m, expr: *firing, exp_samples: [{ labels: '{alertname="DotsSlowSaves"}', value: 1 }] }

  - name: sockets run out
    interval: 1m
    input_series:
      - { series: 'up{job="dots-and-boxes"}', values: 1x60 }
      - { series: 'dots_sockets{job="dots-and-boxes"}', values: 70x9 90x9 }
      - { series: 'dots_sockets_limit{job="dots-and-boxes"}', values: 100x19 }
    promql_expr_test:
      - { eval_time: 9m, expr: *firing }
      - { eval_time: 18m, expr: *firing, exp_samples: [{ labels: '{alertname="DotsNearlyFull"}', value: 1 }] }

  - name: files run out
    interval: 1m
    input_series:
      - { series: 'up{job="dots-and-boxes"}', values: 1x60 }
      - { series: 'dots_ready{job="dots-and-boxes"}', values: 1x60 }
      - { series: 'process_open_fds{job="dots-and-boxes"}', values: 70x9 90x9 }
      - { series: 'process_max_fds{job="dots-and-boxes"}', values: 100x19 }
    promql_expr_test:
      - { eval_time: 9m, expr: *firing }
      - { eval_time: 18m, expr: *firing, exp_samples: [{ labels: '{alertname="DotsNearlyFull"}', value: 1 }] }

  - name: a burst of refusals is let pass
    interval: 1m
    input_series:
      - { series: 'up{job="dots-and-boxes"}', values: 1x60 }
      - { series: 'dots_limited_total{job="dots-and-boxes", limit="rooms"}', values: 0 500x19 500+60x25 }
    promql_expr_test:
      - { eval_time: 17m, expr: *firing }
      - { eval_time: 45m, expr: *firing, exp_samples: [{ labels: '{alertname="DotsLimiting"}', value: 1 }] }

  - name: a crash loop
    interval: 1m
    input_series:
      - { series: 'up{job="dots-and-boxes"}', values: 1x60 }
      - { series: 'dots_ready{job="dots-and-boxes"}', values: 1x60 }
      - { series: 'process_cpu_seconds_total{job="dots-and-boxes"}', values: 9 1 2 3 1 2 1 2 1 2 }
    promql_expr_test:
      - { eval_time: 3m, expr: *firing }
      - { eval_time: 9m, expr: *firing, exp_samples: [{ labels: '{alertname="DotsRestarting"}', value: 1 }] }

  - name: a damaged row
    interval: 1m
    input_series:
      - { series: 'up{job="dots-and-boxes"}', values: 1x60 }
      - { series: 'dots_rows_set_aside_total{job="dots-and-boxes"}', values: 0x4 1x9 }
    promql_expr_test:
      - { eval_time: 3m, expr: *firing }
      - { eval_time: 9m, expr: *firing, exp_samples: [{ labels: '{alertname="DotsDamagedRows"}', value: 1 }] }

  - name: pods that are scraped by annotation, beside another program's pod that is in trouble
    interval: 1m
    input_series:
      - { series: 'up{job="kubernetes-pods", instance="a"}', values: 1x14 0x15 }
      - { series: 'dots_ready{job="kubernetes-pods", instance="a"}', values: 1x14 stale }
      - { series: 'up{job="kubernetes-pods", instance="b"}', values: 1x30 }
      - { series: 'dots_ready{job="kubernetes-pods", instance="b"}', values: 1x30 }
      - { series: 'process_cpu_seconds_total{job="kubernetes-pods", instance="b"}', values: 9x20 1 2 1 2 1 2 1 2 }
      - { series: 'up{job="kubernetes-pods", instance="other"}', values: 0x30 }
      - { series: 'process_cpu_seconds_total{job="kubernetes-pods", instance="other"}', values: 9 1 2 1 2 1 2 1 2 1 }
    promql_expr_test:
      - { eval_time: 12m, expr: *firing }
      - { eval_time: 19m, expr: *firing, exp_samples: [{ labels: '{alertname="DotsDown"}', value: 1 }] }
      - eval_time: 29m
        expr: *firing
        exp_samples:
          - { labels: '{alertname="DotsDown"}', value: 1 }
          - { labels: '{alertname="DotsRestarting"}', value: 1 }
