"""Other names for a row's fields, which files and `score_transcript` accept alike. The first found wins."""

ALIASES = {
    **dict.fromkeys(("message", "question_text", "question", "user_input", "input"), "query"),
    **dict.fromkeys(("response_text", "actual_output", "actualOutput", "answer_text", "answer"), "response"),
    "recommended_facility": "facts",
    **dict.fromkeys(
        ("source_passage", "retrieved_contexts", "contexts", "retrieval_context", "retrievalContext"),
        "context",
    ),
}

ANSWER_KEYS = frozenset({"answer", "answer_text"})
"""These may hold the expected answer, so they never stand in for a model's reply that is missing."""

CONVERSATION_KEYS = ("messages", "turns")


def names_of(field: str) -> list[str]:
    return [field, *(alias for alias, name in ALIASES.items() if name == field)]
