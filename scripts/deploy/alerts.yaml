# Prometheus rules. List this file under `rule_files`.
groups:
  - name: instep
    rules:
      - alert: InstepTicksLate
        expr: histogram_quantile(0.99, rate(instep_tick_lateness_seconds_bucket[5m])) > 0.008
        for: 5m
        annotations: {summary: "1% of turns leave half a 60 Hz tick late"}
      - alert: InstepDesync
        expr: increase(instep_desyncs_total[10m]) > 0
        annotations: {summary: "A client's state differed from the server's; see the reports folder"}
      - alert: InstepMatchFailed
        expr: increase(instep_matches_failed_total[10m]) > 0
        annotations: {summary: "The game threw an exception; the match's replay reproduces it"}
      - alert: InstepStuck
        expr: instep_stuck_steps > 0
        annotations: {summary: "A step does not return; the log names its match. Restart the server to free its thread"}
      - alert: InstepFull
        expr: increase(instep_refusals_total{reason="busy"}[10m]) > 0
        annotations: {summary: "Players are being turned away"}
      - alert: InstepNotRecording
        expr: increase(instep_files_lost_total[10m]) > 0
        annotations: {summary: "A replay or a report could not be written"}
