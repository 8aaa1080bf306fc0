"""Judges that ask a model over HTTP. A library writes the prompts; every call goes through `chat`."""
