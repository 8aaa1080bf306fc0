import sys

import pytest

from factbound.guard.errors import ConfigError, InputError
from factbound.guard.locations import locate, reaching


def test_a_password_in_a_url_is_refused_and_not_repeated():
    with pytest.raises(ConfigError, match="environment variables") as refused:
        locate("memory://key:hunter2@bucket/traces")
    assert "hunter2" not in str(refused.value)


def test_an_unknown_scheme_is_named():
    with pytest.raises(ConfigError, match="s4://bucket"):
        locate("s4://bucket")


def test_a_missing_driver_gives_the_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "s3fs", None)
    with pytest.raises(ConfigError, match=r"pip install '\.\[s3\]'"):
        locate("s3://bucket")


def test_any_error_of_a_storage_client_becomes_a_message():
    with pytest.raises(InputError, match="memory://x: RuntimeError: no route"), reaching("memory://x"):
        raise RuntimeError("no route")


def test_a_bug_beside_a_local_file_is_not_disguised():
    with pytest.raises(RuntimeError), reaching("traces"):
        raise RuntimeError
