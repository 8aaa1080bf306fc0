# Judges a sample of yesterday's production traces, and fails when the 7-day average is under 92%.
name: Groundedness audit

on:
  schedule:
    - cron: "0 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

# Two runs must not write the history at once.
concurrency: groundedness-audit

env:
  FACTBOUND_SOURCE: ${{ vars.FACTBOUND_SOURCE }}
  TRACES: s3://my-chat-app/traces
  # In storage rather than a cache, so that it outlives the runner and keeps the days that failed.
  HISTORY: s3://my-chat-app/audit/history.jsonl
  JUDGE: azure

jobs:
  audit:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      # For factbound.toml, so that the audit repeats the live check.
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"

      - name: Install
        run: pip install "factbound[$JUDGE,s3] @ ${FACTBOUND_SOURCE:?}"

      - name: Audit
        run: |
          replay audit --input "$TRACES" --history "$HISTORY" --judge "$JUDGE" --sample 100 \
            --output groundedness/results.jsonl --report groundedness/report
        env:
          AZURE_OPENAI_ENDPOINT: ${{ vars.AZURE_OPENAI_ENDPOINT }}
          JUDGE_DEPLOYMENT: ${{ vars.JUDGE_DEPLOYMENT }}
          AZURE_OPENAI_API_KEY: ${{ secrets.AZURE_OPENAI_API_KEY }}
          AWS_ACCESS_KEY_ID: ${{ secrets.AWS_ACCESS_KEY_ID }}
          AWS_SECRET_ACCESS_KEY: ${{ secrets.AWS_SECRET_ACCESS_KEY }}

      - name: Publish the report
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: GroundednessNightlyResults
          path: groundedness
