"""A PDF reader that fails as pdfium can, on files that are named for it."""

import os
import sys
import time

from shortlist.pdf import extraction


def read(path, structured):
    if path.endswith("crash.pdf"):
        print("pdfium gave up", file=sys.stderr, flush=True)
        os.abort()
    if path.endswith("hang.pdf"):
        time.sleep(600)
    return extraction.read(path, structured)
