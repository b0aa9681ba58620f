"""A PDF worker that fails as pdfium can, on files that are named for it."""

import os
import time

from shortlist.pdf import extraction


def serve():
    read = extraction.read

    def faulty(path):
        if path.endswith("crash.pdf"):
            os.abort()
        if path.endswith("hang.pdf"):
            time.sleep(600)
        return read(path)

    extraction.read = faulty
    extraction.serve()
