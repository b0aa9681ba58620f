"""The `shortlist` process."""

import gc
import os
import sys
from contextlib import suppress

_MANY_OBJECTS = 100_000  # a batch of an import holds tens of thousands, and none is garbage


def run() -> int:
    gc.disable()  # loading modules makes many objects and no garbage
    from shortlist.cli.main import main

    gc.freeze()
    gc.set_threshold(_MANY_OBJECTS)
    gc.enable()
    status = main()
    if sys.argv[1:2] == ["search"]:  # its files are closed, and all that is left is freeing memory
        with suppress(OSError):
            sys.stdout.flush()
        os._exit(status)
    gc.freeze()  # or Python looks through every object again as it exits
    return status


if __name__ == "__main__":
    sys.exit(run())
