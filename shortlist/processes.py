"""Starting another Python that runs one of this program's functions."""

import json
import subprocess
import sys

# Unlike multiprocessing, this does not import the caller's own script again.
_START = (
    "import json, pkgutil, sys; sys.path[:] = json.loads(sys.argv[1]); pkgutil.resolve_name(sys.argv[2])(*sys.argv[3:])"
)


def start_python(function: str, *arguments: str, stdout: int = subprocess.DEVNULL) -> subprocess.Popen[bytes]:
    """A process that calls `function` ("module:name"). Ctrl+C does not reach it; closing its input should end it."""
    return subprocess.Popen(
        [sys.executable, "-P", "-c", _START, json.dumps([str(entry) for entry in sys.path]), function, *arguments],
        stdin=subprocess.PIPE,
        stdout=stdout,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
