"""Errors that the user is not shown in full reach one small log, and no note does."""

import signal

import pytest

from shortlist import Library, limits
from shortlist.system import log
from shortlist.system.worker import Worker, WorkerFailed


def test_an_unforeseen_error_is_one_line_and_is_logged_without_its_message(sh, samples, monkeypatch):
    monkeypatch.setattr(Library, "undo", lambda library: int(library.get(1).note))
    samples.set_note(1, "my private doubt")
    sh("undo", status=1)
    text = log.log_path().read_text()
    assert (sh.err.count("\n"), str(log.log_path()) in sh.err) == (1, True)
    assert ("ValueError" in text, "test_log.py" in text, "private doubt" in text + sh.err) == (True, True, False)
    assert str(log.log_path()) in sh("doctor")


def test_a_childs_error_and_its_last_words_are_logged():
    worker = Worker()
    for call in (("builtins:int", "a secret"), ("builtins:exec", "import os; os.write(2, b'giving up'); os.abort()")):
        with pytest.raises(WorkerFailed):
            worker.call(*call)
    text = log.log_path().read_text()
    assert ("ValueError" in text, "giving up" in text, "secret" in text) == (True, True, False)
    assert f"builtins:exec ended with status {-signal.SIGABRT}" in text
    assert worker.call("builtins:int", "7") == 7
    worker.close()


def test_the_log_stays_within_its_bound(monkeypatch):
    monkeypatch.setattr(limits, "LOG_BYTES", 1_000)
    for _ in range(100):
        log.write("x" * 100)
    assert sorted(file.name for file in log.log_path().parent.iterdir()) == ["shortlist.log", "shortlist.log.1"]
    assert 1_000 < sum(file.stat().st_size for file in log.log_path().parent.iterdir()) <= 2_000
