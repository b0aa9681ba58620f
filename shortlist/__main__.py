"""The `shortlist` process."""

import gc
import sys


def run() -> int:
    # Loading modules and importing papers make many objects and little garbage. Together, these two calls save a
    # tenth of a shell search and of the app's start.
    gc.set_threshold(100_000)
    from shortlist.cli.main import main

    status = main(sys.argv[1:])
    gc.freeze()
    return status


if __name__ == "__main__":
    sys.exit(run())
