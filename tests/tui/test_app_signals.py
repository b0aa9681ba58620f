"""The real app in a real terminal, stopped in every way while a note is being typed."""

import os
import select
import signal
import subprocess
import sys
import time

import pytest
from processes import locked

from shortlist import Library

pty = pytest.importorskip("pty")

# Makes the terminal the child's own, so that closing it hangs the child up.
_START = (
    "import fcntl, runpy, termios; fcntl.ioctl(0, termios.TIOCSCTTY, 0); "
    "runpy.run_module('shortlist', run_name='__main__')"
)


class Terminal:
    def __init__(self):
        self.fd, child = pty.openpty()
        env = os.environ | {"TERM": "xterm-256color", "COLUMNS": "120", "LINES": "30"}
        self.process = subprocess.Popen(
            [sys.executable, "-c", _START], stdin=child, stdout=child, stderr=child, env=env, start_new_session=True
        )
        os.close(child)
        self.seen = b""

    def until(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < deadline, self.seen[-2000:]
            try:
                if self.fd is not None and select.select([self.fd], [], [], 0.02)[0]:
                    self.seen += os.read(self.fd, 65536)
            except OSError:  # the child has gone
                time.sleep(0.02)

    def type(self, keys, *, until):
        self.seen = b""
        os.write(self.fd, keys.encode())
        self.until(lambda: until.encode() in self.seen)

    def end(self, how):
        if how == "ctrl+c":
            os.write(self.fd, b"\x03")
        elif how == "closed":
            self.close()
        else:
            os.killpg(self.process.pid, signal.Signals[how])
        self.until(lambda: self.process.poll() is not None)

    def close(self):
        if self.fd is not None:
            os.close(self.fd)
        self.fd = None


@pytest.fixture
def terminal(samples):
    terminal = Terminal()
    try:
        terminal.until(lambda: b"RTLDistil" in terminal.seen)
        yield terminal
    finally:
        terminal.process.kill()
        terminal.process.wait()
        terminal.close()


@pytest.mark.parametrize("ending", ["ctrl+c", "SIGTERM", "closed"])
def test_the_last_key_of_a_note_survives(samples, terminal, ending):
    os.write(terminal.fd, "nan unfinished thought ¶".encode())
    terminal.until(lambda: "¶".encode() in terminal.seen)
    terminal.end(ending)
    assert [p.note for p in samples.search("has:note").papers] == ["an unfinished thought ¶"]
    assert b"Traceback" not in terminal.seen


def test_a_note_is_saved_while_the_typing_never_pauses(samples, terminal):
    def type_on():
        os.write(terminal.fd, b"x")
        time.sleep(0.05)
        return len(samples.get(20).note) > 5

    os.write(terminal.fd, b"n")
    terminal.until(type_on)
    terminal.process.kill()
    assert samples.get(20).note.startswith("xxxxxx")


def test_the_users_editor_takes_over_the_terminal_and_gives_it_back(write, monkeypatch, request, samples):
    script = write("editor.py", "import sys; open(sys.argv[1], 'w').write('from the editor')")
    monkeypatch.setenv("EDITOR", f"{sys.executable} {script}")
    terminal = request.getfixturevalue("terminal")
    os.write(terminal.fd, b"N")
    terminal.until(lambda: b"from the editor" in terminal.seen)
    os.write(terminal.fd, b"q")
    terminal.until(lambda: terminal.process.poll() is not None)
    assert (terminal.process.returncode, samples.get(20).note) == (0, "from the editor")


def test_closing_the_terminal_with_keys_still_on_their_way_ends_the_app_and_keeps_them(samples, terminal):
    os.write(terminal.fd, b"n")
    terminal.until(lambda: b"aved as you type" in terminal.seen)
    words = "¶ and these are my last words" * 10
    os.write(terminal.fd, words.encode())
    terminal.until(lambda: "¶".encode() in terminal.seen)
    terminal.close()
    terminal.until(lambda: terminal.process.poll() is not None)
    assert samples.get(20).note == words


def notes_at_the_next_start(path):
    with Library.open(path) as library:
        return [paper.note for paper in library.search("has:note").papers]


@pytest.mark.parametrize("ending", ["ctrl+c", "closed", "SIGKILL"])
def test_a_note_typed_while_another_program_holds_the_library_is_there_at_the_next_start(samples, terminal, ending):
    with locked(samples.path):
        os.write(terminal.fd, b"j")
        time.sleep(1.2)  # the app tries to store its place
        terminal.type("ntyped under a lock ¶", until="¶")
        terminal.end(ending)
    assert notes_at_the_next_start(samples.path) == ["typed under a lock ¶"]
    assert b"Traceback" not in terminal.seen


def test_a_decision_that_waits_for_a_lock_holds_up_neither_a_note_nor_quitting(samples, terminal):
    with locked(samples.path):
        terminal.type("anbehind a decision ¶", until="¶")
        terminal.type("\x03", until="Ctrl+C gives them up")
        terminal.end("SIGINT")
    assert notes_at_the_next_start(samples.path) == ["behind a decision ¶"]
    assert b"Traceback" not in terminal.seen


def test_a_burst_with_a_backspace_and_ctrl_c_is_all_kept(samples, terminal):
    terminal.type("n", until="aved as you type")
    os.write(terminal.fd, b"a" * 69 + b"\x7f" + b"b" * 20)
    terminal.end("ctrl+c")
    assert samples.get(20).note == "a" * 68 + "b" * 20


@pytest.mark.parametrize("pause", [0, 0.06])
def test_a_key_right_after_esc_is_a_command(samples, terminal, pause):
    terminal.type("ndone ¶", until="¶")
    for keys in [b"\x1b", b"a"] if pause else [b"\x1ba"]:
        os.write(terminal.fd, keys)
        time.sleep(pause)
    terminal.until(lambda: samples.get(20).status == "queued")
    assert samples.get(20).note == "done ¶"


@pytest.mark.parametrize("ending", ["SIGINT", "closed"])
def test_what_the_users_editor_saved_is_taken_in_however_it_ends(write, monkeypatch, request, samples, ending):
    code = "import sys, time; open(sys.argv[1], 'w').write('saved'); print('editing', flush=True); time.sleep(60)"
    monkeypatch.setenv("EDITOR", f"{sys.executable} {write('editor.py', code)}")
    terminal = request.getfixturevalue("terminal")
    terminal.type("N", until="editing")
    terminal.end(ending)
    assert notes_at_the_next_start(samples.path) == ["saved"]


def test_index_files_cut_short_under_the_app_lose_nothing_typed(samples, terminal):
    terminal.type("nbefore the crash ¶", until="¶")
    for file in samples.path.with_name("library.db.index").iterdir():
        os.truncate(file, 0)
    samples.close()
    os.write(terminal.fd, b"\x1b")  # from here on the app may crash, whenever it next reads the index
    time.sleep(0.2)
    os.write(terminal.fd, b"/spiking")
    time.sleep(0.5)
    terminal.end("SIGKILL")
    assert notes_at_the_next_start(samples.path) == ["before the crash ¶"]
