# For a Prometheus that scrapes Forestall's /metrics as the job "forestall".
groups:
  - name: forestall-findings
    rules:
      # Leave this one out if `serve --alertmanager` already sends incidents.
      - alert: ForestallCriticalIncidents
        expr: forestall_open_incidents{severity="critical"} > 0
        labels: {severity: critical}
        annotations:
          summary: "{{ $value }} critical incidents are open."
      - alert: ForestallViolationPredicted
        expr: forestall_predicted_violation_seconds < 300
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.target }} may break {{ $labels.slo }} in {{ $value | humanizeDuration }}."

  - name: forestall-health
    rules:
      - alert: ForestallDown
        expr: up{job="forestall"} == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "Forestall does not answer, so it sends no alerts."
      - alert: ForestallDataIsOld
        expr: time() - (forestall_data_end_timestamp_seconds > 0) > 1800
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The newest scored data is {{ $value | humanizeDuration }} old."
      - alert: ForestallSourceDown
        expr: forestall_followed_servers_up < forestall_followed_servers
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "A Prometheus that Forestall follows cannot be read."
      - alert: ForestallCannotStore
        expr: >-
          increase(forestall_import_failures_total[5m]) > 0
          or increase(forestall_write_pushed_back_total[5m]) > 0
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "Forestall cannot store samples. Is its disk full?"
      - alert: ForestallRefusesSamples
        expr: rate(forestall_refused_samples_total{reason=~"invalid|over_cap|untimely"}[5m]) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Forestall refuses samples as {{ $labels.reason }}."
      - alert: ForestallCannotNotify
        expr: increase(forestall_notification_failures_total[5m]) > 0
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "Forestall's alerts do not reach an Alertmanager or a webhook."
