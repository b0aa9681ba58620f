import json
import os
import shutil
import socket
from importlib import import_module

import pytest
from filelock import FileLock
from hypothesis import settings
from loopback import services  # noqa: F401 (a fixture)
from machines import machine, pair  # noqa: F401 (fixtures)
from processes import UNTITLED
from zotero_folder import Zotero

from shortlist import Library, ShortlistError
from shortlist.cli.main import main
from shortlist.meaning.model_files import DEFAULT, ModelFiles
from shortlist.online.services import DEFAULT_URLS

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def private_home(tmp_path, monkeypatch):
    """No test can reach the real user's library, configuration, editor or proxy."""
    for name in list(os.environ):
        if name.startswith(("SHORTLIST_", "XDG_")) or name.lower().endswith("_proxy"):
            monkeypatch.delenv(name)
    for name in ("EDITOR", "VISUAL", "NO_COLOR", "DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    monkeypatch.setenv("SHORTLIST_LIBRARY", str(tmp_path / "library.db"))
    monkeypatch.setenv("SHORTLIST_CONFIG", str(tmp_path / "config.toml"))


@pytest.fixture(autouse=True)
def offline(closed_port, monkeypatch):
    """Unless a test names its own server, every online service is at a closed port on loopback."""
    monkeypatch.setattr("shortlist.online.services.DEFAULT_URLS", dict.fromkeys(DEFAULT_URLS, closed_port))


@pytest.fixture(scope="session")
def model(tmp_path_factory):
    """The folder of the default model, which is downloaded once for the run."""
    shared = tmp_path_factory.getbasetemp()
    folder = (shared.parent if "PYTEST_XDIST_WORKER" in os.environ else shared) / "model"
    files = ModelFiles(folder, *DEFAULT.split("@"))
    with FileLock(f"{folder}.lock"), pytest.MonkeyPatch.context() as patch:
        patch.setenv("HF_HOME", str(shared / "hub"))
        try:
            if not files.network:
                import_module("shortlist.meaning.download").download(files)
        except ShortlistError as error:
            if os.environ.get("CI"):
                raise
            pytest.skip(f"This machine seems to be offline. {error}")
    return str(folder)


@pytest.fixture
def meaningful(tmp_path, model):
    """The samples, embedded."""
    with Library.open(tmp_path / "library.db", model=model) as opened:
        opened.import_files(UNTITLED)
        opened.embed()
        yield opened


@pytest.fixture
def library(tmp_path):
    with Library.open(tmp_path / "library.db", model="off") as opened:
        yield opened


@pytest.fixture
def samples(library):
    """The library with the 38 sample abstracts, untitled."""
    library.import_files(UNTITLED)
    return library


@pytest.fixture
def write(tmp_path):
    """write("a.bib", text or bytes) gives the path of a new file."""

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def add(library, write):
    """add({"title": ...}, ...) imports the records and gives the papers that were new, in order."""

    def add(*records):
        before = set(library.papers.all_ids())
        library.import_files([write("papers.jsonl", "".join(json.dumps(r) + "\n" for r in records))])
        return library.papers.get(sorted(set(library.papers.all_ids()) - before))

    return add


@pytest.fixture
def zotero(tmp_path):
    """An empty ~/Zotero, which is running."""
    running = Zotero(tmp_path / "home" / "Zotero")
    yield running
    running.db.close()


@pytest.fixture
def closed_port():
    """An address on loopback that this test holds, and where nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


@pytest.fixture
def sh(capsys):
    """sh("mark", "read", 3) runs a command, which must exit with `status`, and gives its standard output."""

    def run(*words, status=0):
        try:
            code = main([str(word) for word in words])
        except SystemExit as stop:
            code = stop.code
        out, run.err = capsys.readouterr()
        assert code == status, run.err
        return json.loads(out) if "--json" in words and not status else out

    return run


@pytest.fixture
def program():
    """program("pandoc") gives its path. Without it the test is skipped, but never in CI."""

    def find(name):
        if not (path := shutil.which(name)) and not os.environ.get("CI"):
            pytest.skip(f"{name} is not installed.")
        assert path, f"CI must install {name}"
        return path

    return find
