# Replays the questions through a pull request's build, and blocks it if its replies are not grounded.
trigger: none

# Azure Repos ignores `pr`: add the pipeline to the branch's build validation policy instead.
pr:
  - main

variables:
  - group: groundedness
  - name: TARGET
    value: app.main:app
  - name: QUESTIONS
    value: eval/questions.jsonl
  - name: BASELINE
    value: eval/baseline.jsonl
  - name: JUDGE
    value: azure

jobs:
  - job: gate
    timeoutInMinutes: 30
    pool:
      vmImage: ubuntu-latest
    steps:
      - task: UsePythonVersion@0
        inputs:
          versionSpec: "3.12"

      - displayName: Install
        bash: pip install --requirement requirements.txt "factbound[$JUDGE] @ ${FACTBOUND_SOURCE:?}"

      - displayName: Replay
        bash: replay send --input "$QUESTIONS" --target "$TARGET" --output transcripts.jsonl

      # A script step exits as its last command does, so nothing may follow the gate here.
      - displayName: Gate
        bash: |
          replay gate --input transcripts.jsonl --judge "$JUDGE" --threshold 0.95 \
            ${BASELINE:+--baseline "$BASELINE"} \
            --output groundedness/results.jsonl --report groundedness/report
        env:
          AZURE_OPENAI_API_KEY: $(AZURE_OPENAI_API_KEY)

      # A passed gate may hold a few failed rows, so they do not fail this task.
      - task: PublishTestResults@2
        condition: succeededOrFailed()
        inputs:
          testResultsFormat: JUnit
          testResultsFiles: groundedness/report/junit.xml
          testRunTitle: Groundedness

      # The transcripts stay behind: those of replayed traces still hold personal data.
      - publish: groundedness
        artifact: GroundednessResults
        condition: succeededOrFailed()
