import errno
import logging

from factbound.guard import faults as module
from factbound.guard.faults import Faults


def test_a_repeated_fault_is_counted_each_time_and_logged_once_a_minute(caplog, monkeypatch):
    clock = [0]
    monkeypatch.setattr(module, "monotonic", lambda: clock[0])
    faults = Faults()
    for _ in range(1000):
        faults.report("hook", "it broke")
    faults.report("store", "so did this")
    clock[0] = 61
    faults.report("hook", "it broke")

    assert faults.counts == {"hook": 1001, "store": 1}
    assert caplog.messages == [
        "factbound hook (fault 1): it broke",
        "factbound store (fault 1): so did this",
        "factbound hook (fault 1001): it broke",
    ]


def test_an_exception_is_logged_with_its_place_but_not_the_words_that_it_quotes(caplog):
    def my_hook(text):
        return int(text)

    secret = "my card is 4111"
    try:
        my_hook(secret)
    except ValueError as error:
        Faults().report("hook", error)

    assert "ValueError" in caplog.text and "my_hook" in caplog.text
    assert secret not in caplog.text


def test_a_system_error_is_logged_in_its_own_words(caplog):
    Faults().report("store", OSError(errno.ENOSPC, "No space left on device"))
    assert "No space left on device" in caplog.text


def test_a_broken_log_handler_or_meter_does_not_raise(monkeypatch):
    def broken(*_):
        raise RuntimeError

    monkeypatch.setattr(logging.getLogger("factbound"), "filters", [broken])
    faults = Faults(on_fault=broken)
    faults.report("hook", "it broke")
    assert faults.counts == {"hook": 1}
