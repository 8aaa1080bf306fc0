"""Other names for a row's fields, which files and `score_transcript` accept alike."""

ALIASES = {
    "message": "query",
    "question_text": "query",
    "question": "query",
    "response_text": "response",
    "answer_text": "response",
    "answer": "response",
    "recommended_facility": "facts",
    "source_passage": "context",
}
