# Replays the questions through a pull request's build, and blocks it if its replies are not grounded.
name: Groundedness gate

on: pull_request

permissions:
  contents: read
  pull-requests: write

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

      # One comment, updated on each run. A fork's token cannot write, which must not fail the gate.
      - name: Comment
        if: ${{ !cancelled() }}
        continue-on-error: true
        run: |
          marker='<!-- groundedness-gate -->'
          summary=groundedness/report/summary.md
          {
            echo "$marker"
            if [ -f "$summary" ]; then head -c 60000 "$summary"; else echo "The gate stopped before it could decide."; fi
            printf '\n\n[The run and its report](%s)\n' "$RUN"
          } > comment.md
          issues="$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/issues"
          ours=".[] | select(.user.login == \"github-actions[bot]\" and (.body | startswith(\"$marker\"))) | .id"
          found=$(gh api --paginate "$issues/$PULL_REQUEST/comments" --jq "$ours")
          if [ -n "$found" ]; then
            gh api --silent --method PATCH "$issues/comments/${found%%$'\n'*}" --field body=@comment.md
          else
            gh api --silent "$issues/$PULL_REQUEST/comments" --field body=@comment.md
          fi
        env:
          GH_TOKEN: ${{ github.token }}
          PULL_REQUEST: ${{ github.event.pull_request.number }}
          RUN: ${{ github.server_url }}/${{ github.repository }}/actions/runs/${{ github.run_id }}

      # The transcripts stay behind: those of replayed traces still hold personal data.
      - name: Publish the report
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v7
        with:
          name: GroundednessResults
          path: groundedness
