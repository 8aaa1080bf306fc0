# Judges a sample of yesterday's production traces, and fails when the 7-day average is under 92%.
trigger: none
pr: none

schedules:
  - cron: "0 2 * * *"
    displayName: Nightly at 02:00 UTC
    branches:
      include:
        - main
    # Production drifts whether or not the code has changed.
    always: true

variables:
  - group: groundedness
  - name: TRACES
    value: az://my-chat-app/traces
  # In storage rather than a cache, so that it outlives the agent and keeps the days that failed.
  - name: HISTORY
    value: az://my-chat-app/audit/history.jsonl
  - name: JUDGE
    value: azure

jobs:
  - job: audit
    timeoutInMinutes: 30
    pool:
      vmImage: ubuntu-latest
    steps:
      - task: UsePythonVersion@0
        inputs:
          versionSpec: "3.12"

      - displayName: Install
        bash: pip install adlfs "factbound[$JUDGE,storage] @ ${FACTBOUND_SOURCE:?}"

      # A script step exits as its last command does, so nothing may follow the audit here.
      - displayName: Audit
        bash: |
          replay audit --input "$TRACES" --history "$HISTORY" --judge "$JUDGE" --sample 100 \
            --output groundedness/results.jsonl --report groundedness/report
        env:
          AZURE_OPENAI_API_KEY: $(AZURE_OPENAI_API_KEY)
          AZURE_STORAGE_CONNECTION_STRING: $(AZURE_STORAGE_CONNECTION_STRING)

      - publish: groundedness
        artifact: GroundednessNightlyResults
        condition: succeededOrFailed()
