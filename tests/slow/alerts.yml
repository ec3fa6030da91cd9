# For `promtool test rules`: every alert is silent on a healthy server, and fires for its own fault.
rule_files: [../../deploy/prometheus/rules.yml]
evaluation_interval: 15s

tests:
  - name: a busy server with the odd hiccup and players on bad links
    interval: 15s
    input_series:
      - {series: 'up{job="tactus", instance="a"}', values: 1+0x30 0 1+0x50}
      - {series: 'tactus_loop_silence_seconds{job="tactus", instance="a"}', values: 0.004+0x80}
      - {series: 'tactus_elapsed_seconds_total{job="tactus", instance="a"}', values: 0+150x80}
      - {series: 'tactus_lost_seconds_total{job="tactus", instance="a", cause="suspended"}', values: 0+0x20 8+0x60}
      - {series: 'tactus_ticks_total{job="tactus", instance="a"}', values: 0+9000x80}
      - {series: 'tactus_tick_overruns_total{job="tactus", instance="a", cause="preempted"}', values: 0+15x80}
      - {series: 'tactus_tick_overruns_total{job="tactus", instance="a", cause="throttled"}', values: 7+0x80}
      - {series: 'tactus_busiest_thread_load_ratio{job="tactus", instance="a"}', values: 0.4+0x80}
      - {series: 'tactus_client_frames_total{job="tactus", instance="a"}', values: 0+90000x80}
      - {series: 'tactus_client_starved_frames_total{job="tactus", instance="a"}', values: 0+450x80}
      - {series: 'tactus_desyncs_total{job="tactus", instance="a"}', values: 2+0x80}
      - {series: 'tactus_rooms_closed_total{job="tactus", instance="a", reason="room_crashed"}', values: 1+0x80}
      - {series: 'tactus_rooms_closed_total{job="tactus", instance="a", reason="match_over"}', values: 0+15x80}
      - {series: 'tactus_joins_refused_total{job="tactus", instance="a", reason="room_full"}', values: 0+3x80}
      - {series: 'tactus_joins_refused_total{job="tactus", instance="a", reason="draining"}', values: 0+75x80}
      - {series: 'tactus_clients{job="tactus", instance="a"}', values: 100+0x80}
      - {series: 'tactus_disconnects_total{job="tactus", instance="a", reason="left"}', values: 0+150x80}
      - {series: 'tactus_disconnects_total{job="tactus", instance="a", reason="timed_out"}', values: 0+1.5x80}
      # Server b is deployed anew, and c is scaled away. Both drain first.
      - {series: 'up{job="tactus", instance="b"}', values: 1+0x80}
      - {series: 'up{job="tactus", instance="c"}', values: 1+0x20 stale}
      - {series: 'process_start_time_seconds{job="tactus", instance="b"}', values: 1+0x40 610+0x40}
      - {series: 'tactus_clients{job="tactus", instance="b"}', values: 10+0x80}
      - {series: 'tactus_draining{job="tactus", instance="b"}', values: 0+0x39 1 0+0x40}
      - {series: 'tactus_clients{job="tactus", instance="c"}', values: 10+0x20 stale}
      - {series: 'tactus_draining{job="tactus", instance="c"}', values: 0+0x19 1 stale}
      - {series: 'tactus_oldest_result_age_seconds{job="tactus", instance="a"}', values: 0+0x20 10 25 40 0+0x60}
    promql_expr_test:
      - {expr: 'count_over_time(ALERTS{alertstate="firing"}[20m])', eval_time: 20m, exp_samples: []}

  - name: server down
    interval: 15s
    input_series:
      - {series: 'up{job="tactus", instance="a"}', values: 0+0x80}
    alert_rule_test:
      - alertname: TactusServerDown
        eval_time: 15m
        exp_alerts:
          - exp_labels: {job: tactus, instance: a, severity: page}
            exp_annotations:
              summary: a does not answer
              runbook_url: docs/runbook.md#server-down

  - name: stuck loop
    interval: 15s
    input_series:
      - {series: 'tactus_loop_silence_seconds{job="tactus", instance="a"}', values: 0+15x80}
    alert_rule_test:
      - alertname: TactusLoopStuck
        eval_time: 15m
        exp_alerts:
          - exp_labels: {job: tactus, instance: a, severity: page}
            exp_annotations:
              summary: A tick thread of a is stuck
              runbook_url: docs/runbook.md#stuck-loop

  - name: lost time
    interval: 15s
    input_series:
      - {series: 'tactus_elapsed_seconds_total{job="tactus", instance="a"}', values: 0+150x80}
      - {series: 'tactus_lost_seconds_total{job="tactus", instance="a", cause="game"}', values: 0+30x80}
    alert_rule_test:
      - alertname: TactusLosingTime
        eval_time: 15m
        exp_alerts:
          - exp_labels: {job: tactus, instance: a, severity: page}
            exp_annotations:
              summary: a is losing 20% of its game time
              runbook_url: docs/runbook.md#lost-time

  - name: overruns
    interval: 15s
    input_series:
      - {series: 'tactus_ticks_total{job="tactus", instance="a"}', values: 0+9000x80}
      - {series: 'tactus_tick_overruns_total{job="tactus", instance="a", cause="network"}', values: 0+450x80}
    alert_rule_test:
      - alertname: TactusOverruns
        eval_time: 15m
        exp_alerts:
          - exp_labels: {job: tactus, instance: a, severity: ticket}
            exp_annotations:
              summary: 5% of the ticks of a overrun
              runbook_url: docs/runbook.md#overruns

  - name: budget half used
    interval: 15s
    input_series:
      - {series: 'tactus_busiest_thread_load_ratio{job="tactus", instance="a"}', values: 0.6+0x80}
    alert_rule_test:
      - alertname: TactusBudgetHalfUsed
        eval_time: 15m
        exp_alerts:
          - exp_labels: {job: tactus, instance: a, severity: ticket}
            exp_annotations:
              summary: A tick thread of a uses 60% of its budget
              runbook_url: docs/runbook.md#budget-half-used

  - name: throttling
    interval: 15s
    input_series:
      - {series: 'tactus_tick_overruns_total{job="tactus", instance="a", cause="throttled"}', values: 0+15x80}
    alert_rule_test:
      - alertname: TactusThrottled
        eval_time: 15m
        exp_alerts:
          - exp_labels: {job: tactus, instance: a, severity: ticket}
            exp_annotations:
              summary: a overruns because of its CPU limit
              runbook_url: docs/runbook.md#throttling

  - name: starved clients
    interval: 15s
    input_series:
      - {series: 'tactus_clients{job="tactus", instance="a"}', values: 100+0x80}
      - {series: 'tactus_client_frames_total{job="tactus", instance="a"}', values: 0+90000x80}
      - {series: 'tactus_client_starved_frames_total{job="tactus", instance="a"}', values: 0+4500x80}
    alert_rule_test:
      - alertname: TactusClientsStarved
        eval_time: 15m
        exp_alerts:
          - exp_labels: {job: tactus, instance: a, severity: page}
            exp_annotations:
              summary: 5% of the frames of players on a are starved
              runbook_url: docs/runbook.md#starved-clients

  - name: desyncs
    interval: 15s
    input_series:
      - {series: 'tactus_desyncs_total{job="tactus", instance="a"}', values: 0+0x50 1+0x30}
    alert_rule_test:
      - alertname: TactusDesyncs
        eval_time: 15m
        exp_alerts:
          - exp_labels: {job: tactus, instance: a, severity: ticket}
            exp_annotations:
              summary: Clients of a have desynced
              runbook_url: docs/runbook.md#desyncs

  - name: crashed rooms
    interval: 15s
    input_series:
      - {series: 'tactus_rooms_closed_total{job="tactus", instance="a", reason="room_crashed"}', values: 0+0x50 1+0x30}
    alert_rule_test:
      - alertname: TactusRoomsCrashing
        eval_time: 15m
        exp_alerts:
          - exp_labels: {job: tactus, instance: a, severity: page}
            exp_annotations:
              summary: Rooms have crashed on a
              runbook_url: docs/runbook.md#crashed-rooms

  - name: refusal surge
    interval: 15s
    input_series:
      - {series: 'tactus_joins_refused_total{job="tactus", instance="a", reason="wrong_key"}', values: 0+45x80}
    alert_rule_test:
      - alertname: TactusRefusalSurge
        eval_time: 15m
        exp_alerts:
          - exp_labels: {job: tactus, instance: a, severity: ticket}
            exp_annotations:
              summary: a refuses over one join a second
              runbook_url: docs/runbook.md#refusal-surge

  - name: disconnect surge
    interval: 15s
    input_series:
      - {series: 'tactus_clients{job="tactus", instance="a"}', values: 100+0x50 0+0x30}
      - {series: 'tactus_disconnects_total{job="tactus", instance="a", reason="timed_out"}', values: 0+0x50 100+0x30}
    alert_rule_test:
      - alertname: TactusDisconnectSurge
        eval_time: 15m
        exp_alerts:
          - exp_labels: {job: tactus, instance: a, severity: page}
            exp_annotations:
              summary: a is dropping players
              runbook_url: docs/runbook.md#disconnect-surge

  - name: no servers
    interval: 15s
    input_series:
      - {series: 'up{job="other"}', values: 1+0x80}
    alert_rule_test:
      - alertname: TactusNoServers
        eval_time: 15m
        exp_alerts:
          - exp_labels: {job: tactus, severity: page}
            exp_annotations:
              summary: Prometheus knows of no Tactus server
              runbook_url: docs/runbook.md#no-servers

  - name: vanished server
    interval: 15s
    input_series:
      - {series: 'up{job="tactus", instance="a"}', values: 1+0x20 stale}
      - {series: 'tactus_clients{job="tactus", instance="a"}', values: 10+0x20 stale}
      - {series: 'tactus_draining{job="tactus", instance="a"}', values: 0+0x20 stale}
    alert_rule_test:
      - alertname: TactusServerVanished
        eval_time: 8m
        exp_alerts:
          - exp_labels: {job: tactus, instance: a, severity: ticket}
            exp_annotations:
              summary: a has gone while it had players, and was not seen to drain
              runbook_url: docs/runbook.md#vanished-server

  - name: crashed server
    interval: 15s
    input_series:
      - {series: 'process_start_time_seconds{job="tactus", instance="a"}', values: 1+0x40 610+0x40}
      - {series: 'tactus_clients{job="tactus", instance="a"}', values: 10+0x40 0+0x40}
      - {series: 'tactus_draining{job="tactus", instance="a"}', values: 0+0x80}
    alert_rule_test:
      - alertname: TactusServerCrashed
        eval_time: 11m
        exp_alerts:
          - exp_labels: {job: tactus, instance: a, severity: page}
            exp_annotations:
              summary: a has restarted without a drain
              runbook_url: docs/runbook.md#crashed-server

  - name: restart loop
    interval: 15s
    input_series:
      - {series: 'process_start_time_seconds{job="tactus", instance="a"}', values: 0+15x80}
    alert_rule_test:
      - alertname: TactusRestartLoop
        eval_time: 15m
        exp_alerts:
          - exp_labels: {job: tactus, instance: a, severity: page}
            exp_annotations:
              summary: a keeps restarting
              runbook_url: docs/runbook.md#restart-loop

  - name: waiting results
    interval: 15s
    input_series:
      - {series: 'tactus_oldest_result_age_seconds{job="tactus", instance="a"}', values: 0+15x80}
    alert_rule_test:
      - alertname: TactusResultsWaiting
        eval_time: 15m
        exp_alerts:
          - exp_labels: {job: tactus, instance: a, severity: page}
            exp_annotations:
              summary: The backend is not taking what a posts
              runbook_url: docs/runbook.md#waiting-results

  - name: undelivered results
    interval: 15s
    input_series:
      - {series: 'tactus_results_undelivered_total{job="tactus", instance="a"}', values: 0+0x50 1+0x30}
    alert_rule_test:
      - alertname: TactusResultsUndelivered
        eval_time: 15m
        exp_alerts:
          - exp_labels: {job: tactus, instance: a, severity: page}
            exp_annotations:
              summary: Results or posts of a were refused or given up
              runbook_url: docs/runbook.md#undelivered-results

  - name: failing data folder
    interval: 15s
    input_series:
      - {series: 'tactus_store_errors_total{job="tactus", instance="a"}', values: 1+0x80}
      - {series: 'process_start_time_seconds{job="tactus", instance="a"}', values: 0+0x80}
    alert_rule_test:
      - alertname: TactusDataFolderFailing
        eval_time: 2m
        exp_alerts:
          - exp_labels: {job: tactus, instance: a, severity: page}
            exp_annotations:
              summary: a cannot keep its results on disk
              runbook_url: docs/runbook.md#failing-data-folder

  - name: failing saves
    interval: 15s
    input_series:
      - {series: 'tactus_room_image_errors_total{job="tactus", instance="a", action="load"}', values: 0+0x60 1+0x20}
    alert_rule_test:
      - alertname: TactusSavesFailing
        eval_time: 17m
        exp_alerts:
          - exp_labels: {job: tactus, instance: a, severity: page}
            exp_annotations:
              summary: a cannot write or load a save or a sleeping room
              runbook_url: docs/runbook.md#failing-saves

  - name: rooms not recovered
    interval: 15s
    input_series:
      - {series: 'tactus_room_recoveries_total{job="tactus", instance="a", outcome="set_aside"}', values: 1+0x80}
      - {series: 'process_start_time_seconds{job="tactus", instance="a"}', values: 0+0x80}
    alert_rule_test:
      - alertname: TactusRoomsNotRecovered
        eval_time: 2m
        exp_alerts:
          - exp_labels: {job: tactus, instance: a, severity: ticket}
            exp_annotations:
              summary: a has set rooms aside after a crash
              runbook_url: docs/runbook.md#rooms-not-recovered

  - name: late checkpoints
    interval: 15s
    input_series:
      - {series: 'tactus_checkpoint_lag_seconds{job="tactus", instance="a"}', values: 0+15x80}
    alert_rule_test:
      - alertname: TactusCheckpointsLate
        eval_time: 15m
        exp_alerts:
          - exp_labels: {job: tactus, instance: a, severity: ticket}
            exp_annotations:
              summary: The disk of a is behind with its checkpoints
              runbook_url: docs/runbook.md#late-checkpoints

  - name: failing hand-overs
    interval: 15s
    input_series:
      - {series: 'tactus_hand_overs_total{job="tactus", instance="a", outcome="stayed"}', values: 0+0x50 3+0x30}
      - {series: 'tactus_hand_overs_total{job="tactus", instance="b", outcome="taken"}', values: 0+1x80}
    alert_rule_test:
      - alertname: TactusHandOversFailing
        eval_time: 15m
        exp_alerts:
          - exp_labels: {job: tactus, instance: a, severity: ticket}
            exp_annotations:
              summary: Rooms have failed to move to or from a
              runbook_url: docs/runbook.md#failing-hand-overs

  - name: stalled recordings
    interval: 15s
    input_series:
      - {series: 'tactus_recording_stall_seconds{job="tactus", instance="a"}', values: 0+15x80}
    alert_rule_test:
      - alertname: TactusRecordingsStalled
        eval_time: 15m
        exp_alerts:
          - exp_labels: {job: tactus, instance: a, severity: ticket}
            exp_annotations:
              summary: The disk for the recordings of a hangs
              runbook_url: docs/runbook.md#stalled-recordings

  - name: stopped recordings
    interval: 15s
    input_series:
      - {series: 'tactus_recordings_total{job="tactus", instance="a", outcome="stopped"}', values: 0+0x50 1+0x30}
    alert_rule_test:
      - alertname: TactusRecordingsStopped
        eval_time: 15m
        exp_alerts:
          - exp_labels: {job: tactus, instance: a, severity: ticket}
            exp_annotations:
              summary: Recordings of a have been cut short
              runbook_url: docs/runbook.md#stopped-recordings
