import subprocess
import sys


def test_the_first_key_waits_for_no_heavy_package():
    code = "import sys, shortlist.tui.app, shortlist.tui.deferred; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "shortlist.tui.tabs.triage" in loaded
    assert not {"numpy", "bs4", "httpx", "onnxruntime", "pypdfium2"}.intersection(loaded)
