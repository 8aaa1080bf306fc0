# Replays the questions through a pull request's build, and blocks it if its replies are not grounded.
name: Groundedness gate

on: pull_request

permissions:
  contents: read

concurrency:
  group: groundedness-${{ github.ref }}
  cancel-in-progress: true

env:
  FACTBOUND_SOURCE: ${{ vars.FACTBOUND_SOURCE }}
  TARGET: app.main:app
  QUESTIONS: eval/questions.jsonl
  BASELINE: eval/baseline.jsonl
  JUDGE: azure

jobs:
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"

      - name: Install
        run: pip install --requirement requirements.txt "factbound[$JUDGE] @ ${FACTBOUND_SOURCE:?}"

      - name: Replay
        run: replay send --input "$QUESTIONS" --target "$TARGET" --output transcripts.jsonl

      - name: Gate
        run: |
          replay gate --input transcripts.jsonl --judge "$JUDGE" --threshold 0.95 \
            ${BASELINE:+--baseline "$BASELINE"} \
            --output groundedness/results.jsonl --report groundedness/report
        env:
          AZURE_OPENAI_ENDPOINT: ${{ vars.AZURE_OPENAI_ENDPOINT }}
          JUDGE_DEPLOYMENT: ${{ vars.JUDGE_DEPLOYMENT }}
          AZURE_OPENAI_API_KEY: ${{ secrets.AZURE_OPENAI_API_KEY }}

      # The transcripts stay behind: those of replayed traces still hold personal data.
      - name: Publish the report
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: GroundednessResults
          path: groundedness
