"""A child process that runs this program's functions, for work that may crash, hang or hold the GIL."""

import json
import pickle
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pkgutil import resolve_name
from tempfile import TemporaryFile
from typing import IO, Any

from shortlist.errors import ShortlistError
from shortlist.system import log

# Unlike multiprocessing, this does not import the caller's own script again.
_START = "import json, sys; sys.path[:] = json.loads(sys.argv[1]); from shortlist.system.worker import serve; serve()"


class WorkerFailed(ShortlistError):
    def __init__(self, *, is_late: bool = False) -> None:
        super().__init__(f"A background process stopped. {log.log_path()} says why.")
        self.is_late = is_late


class Worker:
    """The process starts with the first call, and again after a failure. Ctrl+C does not reach it."""

    def __init__(self) -> None:
        self._running: tuple[subprocess.Popen[bytes], IO[bytes]] | None = None  # with its standard error

    def _process(self) -> subprocess.Popen[bytes]:
        if not self._running:
            command = [sys.executable, "-P", "-c", _START, json.dumps(list(map(str, sys.path)))]
            pipe, errors = subprocess.PIPE, TemporaryFile()  # noqa: SIM115 (`close` closes it)
            self._running = (
                subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=errors, start_new_session=True),
                errors,
            )
        return self._running[0]

    def call(self, function: str, *arguments: object, seconds: float | None = None) -> Any:
        """What `function` ("module:name") returns. Its `ShortlistError` is raised here, and any other is logged."""
        process = self._process()
        assert process.stdin and process.stdout
        began, deadline = time.monotonic(), threading.Timer(seconds or threading.TIMEOUT_MAX, process.kill)
        deadline.daemon = True
        deadline.start()
        try:
            pickle.dump((function, arguments), process.stdin)
            process.stdin.flush()
            refusal, result = pickle.load(process.stdout)
        except (OSError, EOFError, ValueError, pickle.UnpicklingError) as error:
            is_late = seconds is not None and time.monotonic() - began >= seconds
            was_running = bool(self._running)  # else it was closed on purpose
            self.close()
            if was_running:
                log.write(f"{function} {'took too long' if is_late else f'ended with status {process.returncode}'}")
            raise WorkerFailed(is_late=is_late) from error
        finally:
            deadline.cancel()
        if refusal:
            raise ShortlistError(refusal)
        return result

    def close(self) -> None:
        """End the process at once. Any thread may call it."""
        running, self._running = self._running, None
        if running:
            process, errors = running
            process.kill()
            with suppress(BrokenPipeError), process, errors:
                errors.seek(0)
                if said := errors.read().decode(errors="replace").strip():
                    log.write(f"A background process said: {said}")


def serve() -> None:
    """Answer each call on standard input. The end of that input ends the process."""
    while True:
        try:
            function, arguments = pickle.load(sys.stdin.buffer)
        except EOFError:
            return
        try:
            answer = "", resolve_name(function)(*arguments)
        except ShortlistError as error:
            answer = str(error), None
        except BaseException as error:  # a panic in Rust is not an Exception
            log.write_error(error)
            sys.exit(1)
        pickle.dump(answer, sys.stdout.buffer)
        sys.stdout.buffer.flush()
