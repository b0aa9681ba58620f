"""The bundled samples. The .txt files beside them have the same abstracts with no titles, as a plain list has."""

from pathlib import Path

SAMPLES = tuple(sorted(Path(__file__).parent.glob("*.jsonl")))
