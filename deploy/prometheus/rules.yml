# Each alert has a section in docs/runbook.md. To make the links work from a pager, put your copy's address in front.
groups:
  - name: tactus.records
    rules:
      - record: instance:tactus_lost_time:ratio_rate1m
        expr: |
          sum without (cause) (rate(tactus_lost_seconds_total[1m]))
          / (rate(tactus_elapsed_seconds_total[1m]) > 0)

      - record: instance:tactus_overruns:ratio_rate1m
        expr: |
          sum without (cause) (rate(tactus_tick_overruns_total[1m]))
          / (rate(tactus_ticks_total[1m]) > 0)

      - record: instance:tactus_budget_used:ratio_rate1m
        expr: |
          sum without (phase) (rate(tactus_tick_phase_seconds_total{phase!="idle"}[1m]))
          / tactus_tick_threads

      - record: instance:tactus_starved_frames:ratio_rate1m
        expr: |
          rate(tactus_client_starved_frames_total[1m])
          / (rate(tactus_client_frames_total[1m]) > 0)

      - record: instance:tactus_refusals:rate1m
        expr: sum without (reason) (rate(tactus_joins_refused_total{reason!="draining"}[1m]))

      - record: instance:tactus_unwanted_disconnects:increase5m
        expr: |
          sum without (reason) (
            increase(tactus_disconnects_total{reason=~"timed_out|protocol_error|too_slow|desynced"}[5m]))

  - name: tactus.alerts
    rules:
      - alert: TactusServerDown
        expr: up{job="tactus"} == 0
        for: 1m
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.instance }} does not answer"
          runbook_url: docs/runbook.md#server-down

      - alert: TactusLoopStuck
        expr: tactus_loop_silence_seconds > 3
        for: 10s
        labels: {severity: page}
        annotations:
          summary: "A tick thread of {{ $labels.instance }} is stuck"
          runbook_url: docs/runbook.md#stuck-loop

      - alert: TactusLosingTime
        expr: avg_over_time(instance:tactus_lost_time:ratio_rate1m[5m]) > 0.01
        for: 1m
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.instance }} is losing {{ $value | humanizePercentage }} of its game time"
          runbook_url: docs/runbook.md#lost-time

      - alert: TactusOverruns
        expr: instance:tactus_overruns:ratio_rate1m > 0.01
        for: 5m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $value | humanizePercentage }} of the ticks of {{ $labels.instance }} overrun"
          runbook_url: docs/runbook.md#overruns

      - alert: TactusBudgetHalfUsed
        expr: avg_over_time(tactus_busiest_thread_load_ratio[1m]) > 0.5
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: "A tick thread of {{ $labels.instance }} uses {{ $value | humanizePercentage }} of its budget"
          runbook_url: docs/runbook.md#budget-half-used

      - alert: TactusThrottled
        expr: sum without (cause) (rate(tactus_tick_overruns_total{cause="throttled"}[1m])) > 0
        for: 2m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.instance }} overruns because of its CPU limit"
          runbook_url: docs/runbook.md#throttling

      - alert: TactusClientsStarved
        expr: instance:tactus_starved_frames:ratio_rate1m > 0.02 and tactus_clients >= 5
        for: 5m
        labels: {severity: page}
        annotations:
          summary: "{{ $value | humanizePercentage }} of the frames of players on {{ $labels.instance }} are starved"
          runbook_url: docs/runbook.md#starved-clients

      - alert: TactusDesyncs
        expr: increase(tactus_desyncs_total[10m]) > 0
        labels: {severity: ticket}
        annotations:
          summary: "Clients of {{ $labels.instance }} have desynced"
          runbook_url: docs/runbook.md#desyncs

      - alert: TactusRoomsCrashing
        expr: sum without (reason) (increase(tactus_rooms_closed_total{reason="room_crashed"}[10m])) > 0
        labels: {severity: page}
        annotations:
          summary: "Rooms have crashed on {{ $labels.instance }}"
          runbook_url: docs/runbook.md#crashed-rooms

      - alert: TactusRefusalSurge
        expr: instance:tactus_refusals:rate1m > 1
        for: 2m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.instance }} refuses over one join a second"
          runbook_url: docs/runbook.md#refusal-surge

      - alert: TactusDisconnectSurge
        expr: instance:tactus_unwanted_disconnects:increase5m > 10 + max_over_time(tactus_clients[5m]) / 4
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.instance }} is dropping players"
          runbook_url: docs/runbook.md#disconnect-surge

      - alert: TactusNoServers
        expr: absent(up{job="tactus"})
        for: 2m
        labels: {severity: page}
        annotations:
          summary: Prometheus knows of no Tactus server
          runbook_url: docs/runbook.md#no-servers

      - alert: TactusServerVanished
        expr: |
          last_over_time(tactus_clients[10m]) > 0
          and on (job, instance) last_over_time(tactus_draining[10m]) == 0
          unless on (job, instance) up
        for: 1m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.instance }} has gone while it had players, and was not seen to drain"
          runbook_url: docs/runbook.md#vanished-server

      - alert: TactusServerCrashed
        expr: |
          (tactus_started_after_crash == 1 and time() - process_start_time_seconds{job="tactus"} < 600)
          or on (job, instance)
          (changes(process_start_time_seconds{job="tactus"}[5m]) > 0
           and on (job, instance) max_over_time(tactus_draining[10m]) == 0
           and on (job, instance) max_over_time(tactus_clients[1m] offset 5m) > 0)
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.instance }} has restarted without a drain"
          runbook_url: docs/runbook.md#crashed-server

      - alert: TactusRestartLoop
        expr: changes(process_start_time_seconds{job="tactus"}[15m]) >= 3
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.instance }} keeps restarting"
          runbook_url: docs/runbook.md#restart-loop

      - alert: TactusResultsWaiting
        expr: tactus_oldest_result_age_seconds > 30 or tactus_oldest_post_age_seconds > 30
        for: 1m
        labels: {severity: page}
        annotations:
          summary: "The backend is not taking what {{ $labels.instance }} posts"
          runbook_url: docs/runbook.md#waiting-results

      - alert: TactusResultsUndelivered
        expr: |
          increase(tactus_results_undelivered_total[10m]) > 0
          or increase(tactus_posts_undelivered_total[10m]) > 0
        labels: {severity: page}
        annotations:
          summary: "Results or posts of {{ $labels.instance }} were refused or given up"
          runbook_url: docs/runbook.md#undelivered-results

      - alert: TactusDataFolderFailing
        expr: |
          increase(tactus_store_errors_total[10m]) > 0
          or (tactus_store_errors_total > 0 and time() - process_start_time_seconds{job="tactus"} < 600)
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.instance }} cannot keep its results on disk"
          runbook_url: docs/runbook.md#failing-data-folder

      - alert: TactusSavesFailing
        expr: |
          sum without (action) (increase(tactus_room_image_errors_total[10m])) > 0
          or (sum without (action) (tactus_room_image_errors_total) > 0
              and time() - process_start_time_seconds{job="tactus"} < 600)
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.instance }} cannot write or load a save or a sleeping room"
          runbook_url: docs/runbook.md#failing-saves

      - alert: TactusRoomsNotRecovered
        expr: |
          sum without (outcome) (tactus_room_recoveries_total{outcome="set_aside"}) > 0
          and time() - process_start_time_seconds{job="tactus"} < 600
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.instance }} has set rooms aside after a crash"
          runbook_url: docs/runbook.md#rooms-not-recovered

      - alert: TactusCheckpointsLate
        expr: tactus_checkpoint_lag_seconds > 5
        for: 1m
        labels: {severity: ticket}
        annotations:
          summary: "The disk of {{ $labels.instance }} is behind with its checkpoints"
          runbook_url: docs/runbook.md#late-checkpoints

      - alert: TactusHandOversFailing
        expr: sum without (outcome) (increase(tactus_hand_overs_total{outcome=~"stayed|refused|unconfirmed"}[10m])) > 0
        labels: {severity: ticket}
        annotations:
          summary: "Rooms have failed to move to or from {{ $labels.instance }}"
          runbook_url: docs/runbook.md#failing-hand-overs

      - alert: TactusRecordingsStalled
        expr: tactus_recording_stall_seconds > 5 or increase(tactus_late_recordings_total[10m]) > 0
        labels: {severity: ticket}
        annotations:
          summary: "The disk for the recordings of {{ $labels.instance }} hangs"
          runbook_url: docs/runbook.md#stalled-recordings

      - alert: TactusRecordingsStopped
        expr: sum without (outcome) (increase(tactus_recordings_total{outcome="stopped"}[10m])) > 0
        labels: {severity: ticket}
        annotations:
          summary: "Recordings of {{ $labels.instance }} have been cut short"
          runbook_url: docs/runbook.md#stopped-recordings
