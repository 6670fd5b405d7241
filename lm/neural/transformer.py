"""A pretrained model's weights, run by `transformers`. It loads safetensors only, and runs no code from the model."""

import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import torch
import transformers
from cachetools import LRUCache
from huggingface_hub import snapshot_download

from lm.arrays import Floats
from lm.errors import InputError
from lm.neural.card import Card
from lm.text.vocabulary import Context

_FILES = ["*.json", "*.safetensors", "*.txt", "*.model"]  # so neither pickles nor programs are even fetched
_MOST_WINDOW = 1024  # tokens; time and memory grow with it
_BATCH = 256  # tokens scored at once
_REMEMBERED = 4096  # tokens whose working is kept, so that the next token costs one step


class Transformer:
    def __init__(self, name: str) -> None:
        folder = _folder_of(name)
        if not any(folder.glob("*.safetensors")):
            raise InputError(f"“{name}” has no safetensors weights. Other kinds can run code, so they are not loaded.")
        safely = {"local_files_only": True, "trust_remote_code": False}
        transformers.logging.disable_progress_bar()
        try:
            tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **safely)
            self._model, report = transformers.AutoModelForCausalLM.from_pretrained(
                folder, use_safetensors=True, dtype=torch.float32, output_loading_info=True, **safely
            )
            saved = tokenizer.backend_tokenizer.to_str()
        except Exception as error:  # the library has no one kind for a bad folder
            raise InputError(f"“{name}” could not be loaded as a language model. {_gist(error)}") from error
        ends = {*_listed(self._model.generation_config.eos_token_id), *_listed(tokenizer.eos_token_id)}
        if report["missing_keys"] or not ends or self._looks_ahead():
            raise InputError(f"“{name}” is not a model that predicts the next token of a text.")
        start = tokenizer.eos_token_id if tokenizer.bos_token_id is None else tokenizer.bos_token_id
        window = min(getattr(self._model.config, "max_position_embeddings", _MOST_WINDOW), _MOST_WINDOW)
        title = str(folder) if Path(name).expanduser().is_dir() else name
        self.card = Card(title, str(folder), saved, start, tuple(sorted(ends)), window, self._model.num_parameters())
        self._working: LRUCache[Context, tuple[Any, int]] = LRUCache(_REMEMBERED, getsizeof=lambda entry: entry[1])
        self._lock = threading.Lock()

    def _looks_ahead(self) -> bool:
        """A model such as BERT loads too, but it sees the token that it is asked for."""
        with torch.inference_mode():
            first, second = self._model(torch.tensor([[1, 2], [1, 3]])).logits[:, 0]
        return not torch.allclose(first, second, atol=1e-3)

    def row(self, sequence: Context) -> Floats:
        with self._lock, torch.inference_mode():
            past, seen = self._working.pop(sequence[:-1], (None, 0))
            output = self._model(torch.tensor([sequence[seen:]]), cache=past, use_cache=True, logits_to_keep=1)
            if working := output.get("cache"):
                self._working[sequence] = working, len(sequence)
            return output.logits[0, -1].double().softmax(-1).float().numpy()

    def losses(self, sequences: tuple[Context, ...], ends: tuple[int, ...]) -> list[Floats]:
        found: dict[Context, Floats] = {}
        for batch in _batches(sorted(set(sequences), key=len, reverse=True)):
            # No token sees a later one, so what pads the shorter sequences makes no difference.
            padded = torch.tensor([each + each[-1:] * (len(batch[0]) - len(each)) for each in batch])
            with self._lock, torch.inference_mode():
                logits = self._model(padded, attention_mask=torch.ones_like(padded), use_cache=False).logits
                for sequence, each in zip(batch, logits, strict=True):
                    rows = each[: len(sequence)]
                    chosen = rows[range(len(sequence) - 1), list(sequence[1:])]
                    ending = rows[-1, list(ends)].logsumexp(0, keepdim=True)
                    found[sequence] = (rows.logsumexp(1) - torch.cat([chosen, ending])).numpy()
        return [found[each] for each in sequences]


def _listed(ids: int | list[int] | None) -> list[int]:
    return [] if ids is None else [ids] if isinstance(ids, int) else ids


def _batches(longest_first: Sequence[Context]) -> Iterator[Sequence[Context]]:
    while longest_first:
        size = max(1, _BATCH // len(longest_first[0]))
        yield longest_first[:size]
        longest_first = longest_first[size:]


def _folder_of(name: str) -> Path:
    if (folder := Path(name).expanduser()).is_dir():
        return folder.resolve()
    try:
        return Path(snapshot_download(name, allow_patterns=_FILES, ignore_patterns=["*/*"]))
    except Exception as error:
        raise InputError(f"“{name}” is neither a folder nor a model that can be fetched. {_gist(error)}") from error


def _gist(error: Exception) -> str:
    return str(error).strip().partition("\n")[0]
