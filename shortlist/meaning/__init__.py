"""The embedding model, and what papers mean by it. docs/searching.md says how it is used."""

import os

# onnxruntime reads this when it is imported, and otherwise keeps a device id and reports on its use.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
