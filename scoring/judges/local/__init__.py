"""The judge that needs no key and sends no text anywhere."""

from factbound.scoring.judges.local.judge import DEFAULT_MODEL, LocalJudge

__all__ = ["DEFAULT_MODEL", "LocalJudge"]
