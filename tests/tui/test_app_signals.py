"""The real app in a real terminal, stopped in every way while a note is being typed."""

import os
import select
import signal
import subprocess
import sys
import time

import pytest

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
    if ending == "ctrl+c":
        os.write(terminal.fd, b"\x03")
    elif ending == "SIGTERM":
        terminal.process.send_signal(signal.SIGTERM)
    else:
        terminal.close()
    terminal.until(lambda: terminal.process.poll() is not None)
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
