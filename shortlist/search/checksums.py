"""Finding damage in an index's files, which tantivy itself does not look for when it reads them."""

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


def _deletions(meta: Path) -> dict[str, str | None]:
    """Each committed segment, with the name of the file that lists its deleted documents."""
    segments = {
        each["segment_id"].replace("-", ""): each["deletes"] for each in json.loads(meta.read_bytes())["segments"]
    }
    return {name: deletes and f"{name}.{deletes['opstamp']}.del" for name, deletes in segments.items()}


def is_damaged(folder: Path, *, thorough: bool) -> bool:
    """Whether a file fails its checksum. Unless `thorough`, only files modified since the last commit are read."""
    meta = folder / "meta.json"
    try:
        committed, segments = meta.stat().st_mtime, _deletions(meta)
        files = [path for path in folder.iterdir() if path.stem in segments or path.name in segments.values()]
        return not all(_is_whole(path) for path in files if thorough or path.stat().st_mtime > committed)
    except FileNotFoundError:
        return False  # not built yet, or merged away while we looked
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return True


def uncommitted(folder: Path) -> list[Path]:
    """Lists of deleted documents that a killed writer left. The next commit needs the same names."""
    committed = _deletions(folder / "meta.json").values()
    return [path for path in folder.glob("*.del") if path.name not in committed]
