# A server is known by its dots_ready series, so the job may have any name, as it does when Kubernetes pods are
# scraped by annotation.
groups:
  - name: dots-and-boxes
    rules:
      - alert: DotsDown
        expr: >-
          up{job="dots-and-boxes"} == 0
          or (up == 0 and on (job, instance) last_over_time(dots_ready[1d]))
          or (absent(dots_ready) and on () absent(up{job="dots-and-boxes"}))
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: The server does not answer. See journalctl -u dots-and-boxes.

      - alert: DotsCannotSave
        expr: dots_ready == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: Games are paused until the database takes writes again. The log has the cause.

      - alert: DotsSavesFailing
        expr: increase(dots_commit_failures_total[15m]) > 3
        labels: { severity: warning }
        annotations:
          summary: Saves keep failing. The log has the cause.

      - alert: DotsDamagedRows
        expr: increase(dots_rows_set_aside_total[1h]) > 0
        labels: { severity: warning }
        annotations:
          summary: A damaged room, event or game has been set aside. Run dots-and-boxes check.

      - alert: DotsDiskLow
        expr: dots_disk_free_bytes < 1e9 or dots_disk_free_bytes < 2 * dots_database_bytes
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: The data folder's disk has little room for growth and a backup.

      - alert: DotsSlowSaves
        expr: histogram_quantile(0.99, rate(dots_commit_seconds_bucket[5m])) > 0.25
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Moves are waiting for a slow disk.

      - alert: DotsNearlyFull
        expr: >-
          dots_sockets / dots_sockets_limit > 0.8
          or (process_open_fds / process_max_fds > 0.8 and on (job, instance) dots_ready)
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Over 80% of the sockets or files allowed are in use.

      - alert: DotsLimiting
        expr: rate(dots_limited_total[5m]) > 0.1
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: The limit {{ $labels.limit }} keeps refusing people. If all share one address, check trusted_proxies.

      - alert: DotsRestarting
        expr: resets(process_cpu_seconds_total[30m]) > 3 and on (job, instance) last_over_time(dots_ready[30m])
        labels: { severity: warning }
        annotations:
          summary: The server keeps restarting.
