"""What users may rely on in every later release. Add to these lists; never take from them."""

import factbound.guard
import factbound.scoring

PUBLIC = {
    factbound.guard: [
        *("check", "check_facility_groundedness", "Verdict", "Finding", "Settings", "Kind"),
        *("GroundingMiddleware", "ground", "tool", "is_replay", "Row", "TraceStore", "Telemetry"),
    ],
    factbound.scoring: [
        *("build_retrieval_context", "score_transcript", "summarize_scores"),
        *("LocalJudge", "DeepEvalJudge", "AzureJudge"),
        *("assert_grounded", "GroundingEvaluator"),
    ],
}


def test_the_public_names_are_these_and_each_is_what_it_says():
    for package, names in PUBLIC.items():
        assert sorted(package.__all__) == sorted(names)
        assert [getattr(package, name).__name__ for name in names] == names


def test_the_metric_is_public_too_but_only_by_name_since_it_loads_deepeval():
    assert factbound.scoring.GroundingMetric.__name__ == "GroundingMetric"
