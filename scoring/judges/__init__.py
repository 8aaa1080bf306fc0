"""The judges, each one file behind the protocol in `base`."""
