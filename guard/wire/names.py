"""Names that the middleware and `replay` must agree on."""

REPLACED_HEADER = "Factbound-Replaced"
REPLAY_HEADER = "Factbound-Replay"
REPLAY_SECRET_VARIABLE = "FACTBOUND_REPLAY_SECRET"
REPLAY_MEDIA_TYPE = "application/vnd.factbound.replay+json"
RECORDING_HEADER = "Factbound-Recording"
CONFIRMED_HEADER = "Factbound-Confirmed"
