"""all-MiniLM-L6-v2 as a start. Its library is optional, and is imported only to encode a new text."""

import hashlib
import json
import threading
from collections.abc import Sequence
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import safetensors.numpy
import torch
from cachetools import LRUCache
from numpy.typing import NDArray
from torch import Tensor

from nameclf.errors import ModelFileError, NameclfError
from nameclf.model.start import Encoder
from nameclf.threads import CORES, torch_threads

FILES = ("model.safetensors", "tokenizer.json")
WIDTH = 384
# The network's shape is never taken from a file, whose configuration could name code to run.
_CONFIGURATION = {
    "model_type": "bert", "hidden_size": WIDTH, "intermediate_size": 1536, "num_hidden_layers": 6,
    "num_attention_heads": 12, "vocab_size": 30522,
}  # fmt: skip
_MOST_TOKENS = 256
_MOST_CHARACTERS = 16 * _MOST_TOKENS
_REMEMBERED = 60_000  # texts


def require_library() -> None:
    if not find_spec("sentence_transformers"):
        raise NameclfError(
            'The sentences start needs an optional library: pip install "nameclf[text]".'
        )


def packed(folder: Path) -> bytes:
    files = {name: np.fromfile(folder / name, np.uint8) for name in FILES}
    return safetensors.numpy.save(files)


def keys_of(texts: Sequence[str]) -> list[int]:
    digests = (hashlib.blake2b(t.encode(errors="replace"), digest_size=8).digest() for t in texts)
    return [int.from_bytes(digest) for digest in digests]


class SentenceEncoder(Encoder):
    name, title, looseness = "sentences", "the sentence model", 50.0
    width = WIDTH

    def __init__(self, content: bytes) -> None:
        super().__init__(content)
        self._known: LRUCache[int, NDArray[np.float32]] = LRUCache(_REMEMBERED)
        self._lock = threading.Lock()  # its tokeniser serves one thread at a time

    def __reduce__(self) -> tuple[type, tuple[bytes]]:
        return type(self), (self.content,)

    def features(self, texts: Sequence[str]) -> Tensor:
        keys = keys_of(texts)
        with self._lock:
            found = {key: self._known[key] for key in keys if key in self._known}
            if new := {k: text for k, text in zip(keys, texts, strict=True) if k not in found}:
                found.update(zip(new, map(np.copy, self._encode(list(new.values()))), strict=True))
                self._known.update({key: found[key] for key in new})
        return torch.from_numpy(np.array([found[k] for k in keys], np.float32).reshape(-1, WIDTH))

    def remembered(self, texts: Sequence[str]) -> dict[int, NDArray[np.float32]]:
        with self._lock:
            return {key: self._known[key] for key in keys_of(texts) if key in self._known}

    def remember(self, encodings: dict[int, NDArray[np.float32]]) -> None:
        with self._lock:
            self._known.update(encodings)

    def _encode(self, texts: list[str]) -> NDArray[np.float32]:
        cut = [text[:_MOST_CHARACTERS].encode(errors="replace").decode() for text in texts]
        with torch_threads(CORES):
            return self._model.encode(cut, normalize_embeddings=True, show_progress_bar=False)

    @cached_property
    def _model(self) -> Any:
        require_library()
        from sentence_transformers import SentenceTransformer
        from sentence_transformers.sentence_transformer.modules import Pooling, Transformer
        from transformers.utils.logging import disable_progress_bar

        disable_progress_bar()
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            try:
                files = safetensors.numpy.load(self.content)
                for name in FILES:
                    files[name].tofile(Path(folder, name))
                Path(folder, "config.json").write_text(json.dumps(_CONFIGURATION))
                reader = Transformer(folder, max_seq_length=_MOST_TOKENS)
            except Exception as error:  # the tokeniser raises nothing narrower
                raise ModelFileError(
                    "The sentence model's files are damaged, or are not those of all-MiniLM-L6-v2."
                ) from error
        return SentenceTransformer(modules=[reader, Pooling(WIDTH, "mean")], device="cpu")
