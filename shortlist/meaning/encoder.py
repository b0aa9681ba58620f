"""Turning a text into its embedding. Only this module loads onnxruntime."""

import os
from functools import cache
from pathlib import Path

import numpy as np
import onnxruntime
from tokenizers import Tokenizer, Truncation

from shortlist.errors import ShortlistError
from shortlist.meaning.model_files import TOKENIZER, ModelFiles, missing
from shortlist.text.markup.maths import readable

TOKENS = 192  # of a text: a title and most of an abstract
_READ_CHARS = 2_000


class Encoder:
    """It uses one core for each thread that calls it."""

    def __init__(self, files: ModelFiles) -> None:
        if not (network := files.network):
            raise missing(files)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 4
        options.enable_cpu_mem_arena = False  # which would keep the memory of the longest text
        onnxruntime.disable_telemetry_events()
        try:
            tokenizer = Tokenizer.from_file(str(files.folder / TOKENIZER))
            tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=TOKENS)
            self._tokenizer = tokenizer.compile()
            self._session = onnxruntime.InferenceSession(network, options, ["CPUExecutionProvider"])
            self._inputs = [each.name for each in self._session.get_inputs()]
            self("A model that gives no vector for each token fails here.")
        except Exception as error:  # neither library has a common class of its own
            cure = "Delete that folder and run `shortlist embed`, or name another in config.toml"
            raise ShortlistError(
                f"The model in {files.folder} is damaged or is no sentence encoder. {cure}."
            ) from error

    def __call__(self, text: str) -> bytes:
        """The mean of the tokens' vectors, a signed byte for each dimension.

        One text at a time is as quick as a padded batch, and its result depends on no other text.
        """
        text = readable(text[:_READ_CHARS]).encode(errors="replace").decode()
        ids = np.array([self._tokenizer.encode(text).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        mean = self._session.run(None, {name: inputs[name] for name in self._inputs})[0][0, :, :].mean(axis=0)
        return bytes(np.rint(mean * 127 / np.abs(mean).max()).astype(np.int8))


@cache
def _at_low_priority(folder: Path) -> Encoder:
    if hasattr(os, "nice"):
        os.nice(19)
    return Encoder(ModelFiles(folder))


def encode_quietly(folder: Path, texts: list[str]) -> list[bytes]:
    """The embeddings of `texts`, made when no other process wants the core. It runs in a worker."""
    return list(map(_at_low_priority(folder), texts))
