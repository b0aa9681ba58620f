"""Finding damage in an index's files, which tantivy itself does not look for when it reads them."""

from __future__ import annotations

import json
import zlib
from pathlib import Path

_TRAILER = 8  # the footer's length and a magic number
_BLOCK = 1 << 20


def _is_whole(path: Path) -> bool:
    with path.open("rb") as file:
        end = file.seek(-_TRAILER, 2)
        length = int.from_bytes(file.read(4), "little")
        left = file.seek(end - length)
        expected, crc = json.loads(file.read(length))["crc"], 0
        file.seek(0)
        while left and (block := file.read(min(left, _BLOCK))):
            crc, left = zlib.crc32(block, crc), left - len(block)
    return bool(crc == expected)


def is_damaged(folder: Path, *, thorough: bool) -> bool:
    """Segment files never change once committed, so a quick check reads only those that have."""
    meta = folder / "meta.json"
    try:
        committed = meta.stat().st_mtime
        segments = {segment["segment_id"].replace("-", "") for segment in json.loads(meta.read_bytes())["segments"]}
        files = [path for path in folder.iterdir() if path.stem in segments]
        return not all(_is_whole(path) for path in files if thorough or path.stat().st_mtime > committed)
    except FileNotFoundError:
        return False  # not built yet, or merged away while we looked
    except (OSError, ValueError, KeyError, TypeError):
        return True
