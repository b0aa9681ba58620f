"""The bundled sample abstracts."""

from pathlib import Path

SAMPLES = tuple(sorted(Path(__file__).parent.glob("*.txt")))
