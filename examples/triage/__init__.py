"""A triage chat that sends each patient to a fictional facility. It is not medical advice."""
