# Prometheus alert rules for the metrics of `zaudit run --format prometheus`.
# They suit a nightly run: change the 26 hours to fit another schedule.
groups:
  - name: zaudit
    rules:
      - alert: ZauditCablesWrong
        expr: sum without (severity) (zaudit_findings{rule=~"miscabled|missing|extra", severity="error"}) > 0
        labels:
          severity: critical
        annotations:
          summary: "Cables that are {{ $labels.rule }}: {{ $value }}"
          description: "`zaudit check` lists them, with the steps that mend them."

      - alert: ZauditOtherErrors
        expr: sum without (severity) (zaudit_findings{rule!~"miscabled|missing|extra", severity="error"}) > 0
        labels:
          severity: warning
        annotations:
          summary: "Errors of the rule {{ $labels.rule }}: {{ $value }}"
          description: "`zaudit check` lists them, and `zaudit rules` explains the rule."

      - alert: ZauditIncomplete
        expr: zaudit_verdict{verdict="incomplete"} == 1
        labels:
          severity: warning
        annotations:
          summary: "The cabling audit could not verify everything"
          description: "`zaudit check` says what evidence is lacking."

      - alert: ZauditPartOnly
        expr: zaudit_whole_fabric == 0
        labels:
          severity: warning
        annotations:
          summary: "The cabling audit's metrics are of a part of the fabric only"
          description: "A run with --rack or --only wrote them, and hides every fault elsewhere."

      - alert: ZauditDevicesNotCollected
        expr: zaudit_devices{table="failed"} > 0
        labels:
          severity: warning
        annotations:
          summary: "Devices that gave no neighbour table: {{ $value }}"
          description: "`zaudit check` gives the cause for each."

      - alert: ZauditNotRunning
        expr: time() - zaudit_last_run_timestamp_seconds > 26 * 3600
        labels:
          severity: warning
        annotations:
          summary: "The cabling audit has not finished for over 26 hours"
          description: "A run that exits 2 leaves the old metrics. See the job's log."

      - alert: ZauditEvidenceOld
        expr: zaudit_last_run_timestamp_seconds - (zaudit_evidence_timestamp_seconds > 0) > 26 * 3600
        labels:
          severity: warning
        annotations:
          summary: "The cabling audit judged output that was over 26 hours old"
          description: "Whatever saves the devices' output may have stopped."

      - alert: ZauditMetricsAbsent
        expr: absent(zaudit_last_run_timestamp_seconds)
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: "Prometheus has no metrics from the cabling audit"
          description: "See that node_exporter reads the folder that zaudit writes to."
