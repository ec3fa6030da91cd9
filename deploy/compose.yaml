# A match to play at http://127.0.0.1:8080, a server under load, Prometheus and Grafana: `docker compose up` in this
# folder. Every port is on loopback only.
# If one is taken, set WEB_PORT, GAME_PORT, ADMIN_PORT, PROMETHEUS_PORT or GRAFANA_PORT.
name: tactus

x-tactus: &tactus
  # Or the folder of a game's own Dockerfile.
  build: ${TACTUS_BUILD:-..}
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped

services:
  server:
    <<: *tactus
    # Open to whoever reaches the port. Before publishing that beyond loopback, give --key-file instead.
    command: [serve, --open]
    environment:
      TACTUS_GAME: ${TACTUS_GAME:-}
      TACTUS_MODE: ${TACTUS_MODE:-snapshot}
      TACTUS_SET: ${TACTUS_SET:-}
      TACTUS_DRAIN_SECONDS: "25"
      TACTUS_DATA_DIR: /data
      TACTUS_RESULT_URL: ${TACTUS_RESULT_URL:-}
      # Set it to /recordings to record each match.
      TACTUS_RECORD: ${TACTUS_RECORD:-}
    # A folder of the host's in place of either must belong to the image's user, 65532.
    volumes:
      - data:/data
      - recordings:/recordings
    # Longer than the drain and the stop that follows it.
    stop_grace_period: 50s
    ports:
      - 127.0.0.1:${GAME_PORT:-7777}:7777/udp
      - 127.0.0.1:${ADMIN_PORT:-9777}:9777

  bots:
    <<: *tactus
    command: [bots, --server, "server:7777"]
    environment:
      TACTUS_COUNT: ${TACTUS_COUNT:-30}
      TACTUS_LINK: ${TACTUS_LINK:-broadband}
    healthcheck:
      disable: true
    depends_on:
      server:
        condition: service_healthy

  # Always the sample game, whatever the server above runs. Its first room has five bots and five free seats.
  arena:
    <<: *tactus
    build: ..
    command: [serve, --open, --game, arena, --web, "0.0.0.0:8080", --web-root, /usr/share/tactus/web,
              --web-url, "http://127.0.0.1:${WEB_PORT:-8080}", --drain-seconds, "0"]
    ports:
      - 127.0.0.1:${WEB_PORT:-8080}:8080/tcp
      - 127.0.0.1:${WEB_PORT:-8080}:8080/udp

  arena-bots:
    <<: *tactus
    build: ..
    command: [bots, --server, "arena:7777", --count, "5", --link, broadband]
    healthcheck:
      disable: true
    depends_on:
      arena:
        condition: service_healthy

  prometheus:
    image: prom/prometheus:v2.53.4
    restart: unless-stopped
    volumes:
      - ./prometheus:/etc/prometheus:ro,z
      - prometheus:/prometheus
    ports:
      - 127.0.0.1:${PROMETHEUS_PORT:-9090}:9090

  grafana:
    image: grafana/grafana:11.6.0
    restart: unless-stopped
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_AUTH_ANONYMOUS_ORG_ROLE: Viewer
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/tactus/dashboards/fleet.json
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
    volumes:
      - ./grafana/provisioning/datasources:/etc/grafana/provisioning/datasources:ro,z
      - ./grafana/provisioning/dashboards:/etc/grafana/provisioning/dashboards:ro,z
      - ./grafana/dashboards:/etc/tactus/dashboards:ro,z
    ports:
      - 127.0.0.1:${GRAFANA_PORT:-3000}:3000
    depends_on: [prometheus]

volumes:
  data:
  recordings:
  prometheus:
