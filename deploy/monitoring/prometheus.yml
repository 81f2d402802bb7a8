# For a Prometheus on the server's host.
global:
  scrape_interval: 15s

rule_files:
  - alerts.yml

scrape_configs:
  - job_name: dots-and-boxes
    static_configs:
      - targets: ["127.0.0.1:8081"]
