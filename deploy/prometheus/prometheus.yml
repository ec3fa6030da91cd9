global:
  scrape_interval: 5s
  evaluation_interval: 5s

rule_files: [rules.yml]

scrape_configs:
  # The rule that finds a server down goes by this name.
  - job_name: tactus
    static_configs:
      - targets: ["server:9777", "arena:9777"]
