"""The NLI model behind a cache on disk, so that a refit pays only for what has changed."""

import hashlib
import pickle
import sqlite3
from pathlib import Path

from factbound.scoring.judges.local.model import Model

CHUNK = 256


class CachedModel(Model):
    def __init__(self, name, folder):
        super().__init__(name)
        Path(folder).mkdir(parents=True, exist_ok=True)
        self._database = sqlite3.connect(Path(folder) / "outputs.sqlite", timeout=120)
        self._database.execute("CREATE TABLE IF NOT EXISTS outputs (key BLOB PRIMARY KEY, value BLOB)")

    def infer(self, pairs):
        return self._cached(pairs, super().infer)

    def read(self, texts):
        return self._cached(texts, super().read)

    def _cached(self, inputs, compute):
        keys = {given: hashlib.sha256(ascii((self.name, given)).encode()).digest() for given in inputs}
        outputs = {}
        for given, key in keys.items():
            if stored := self._database.execute("SELECT value FROM outputs WHERE key = ?", [key]).fetchone():
                outputs[given] = pickle.loads(stored[0])
        new = sorted((given for given in keys if given not in outputs), key=lambda given: len(repr(given)))
        for start in range(0, len(new), CHUNK):
            print(f"  the model reads {len(new) - start:,} more", end="\r", flush=True)
            computed = compute(new[start : start + CHUNK])
            with self._database:
                rows = [(keys[given], pickle.dumps(output)) for given, output in computed.items()]
                self._database.executemany("REPLACE INTO outputs VALUES (?, ?)", rows)
            outputs |= computed
        return outputs
