# Scrapes the ops listener of each node. The alerts expect the job to be named barricade.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - alerts.yml

scrape_configs:
  - job_name: barricade
    static_configs:
      - targets: ['127.0.0.1:9464']
