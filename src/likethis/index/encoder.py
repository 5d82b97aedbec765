"""Pretrained vectors: a sentence transformer in ONNX form, and a table distilled from it."""

import logging
import os
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
import xxhash

from likethis.core.errors import Error
from likethis.core.files import atomic_file, cache_folder
from likethis.core.progress import track
from likethis.text.arrays import Floats

DEFAULT_ENCODER = "Xenova/all-MiniLM-L6-v2"
NO_ENCODER = "none"
_TOKENIZER = "tokenizer.json"
_NETWORKS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
_TABLE_FORMAT = 1
_TABLE_BATCH = 512  # Fixed, because a quantised network's output varies with its batch.
_LONGEST_INPUT = 256
_OFFLINE_HINT = (
    f"Without a network, give --encoder a folder that holds {_TOKENIZER} and {_NETWORKS[0]}, "
    f"or use --encoder {NO_ENCODER}."
)

log = logging.getLogger(__name__)


class Encoder:
    """Named by a model on the Hugging Face hub, or by a folder. Nothing is loaded until used."""

    def __init__(self, name: str) -> None:
        self.name = name

    @cached_property
    def tokenizer_json(self) -> str:
        return self._files[0].read_text("utf-8", "replace")

    @cached_property
    def fingerprint(self) -> str:
        """Names the files' content, wherever they lie."""
        return "".join(xxhash.xxh3_64_hexdigest(file.read_bytes()) for file in self._files)

    @cached_property
    def piece_vectors(self) -> Floats:
        """(n_pieces, n_dimensions): the network's output for each word piece alone, centred."""
        folder, name = cache_folder() / "encoders", f"{self.fingerprint}-{_TABLE_FORMAT}"
        for path in folder.glob(f"{name}-*.npy"):
            with suppress(OSError, ValueError, EOFError):
                vectors = np.asarray(np.load(path, mmap_mode="r"))
                if path.stem.endswith(_checksum(vectors)):
                    return vectors
        vectors = self._distil()
        try:
            folder.mkdir(parents=True, exist_ok=True)
            with atomic_file(folder / f"{name}-{_checksum(vectors)}.npy") as file:
                np.save(file, vectors)
        except (OSError, Error) as error:
            log.warning("The word vectors could not be cached, so each run makes them: %s", error)
        return vectors

    def embed(self, texts: Sequence[str]) -> Floats:
        """(n_texts, n_dimensions), of unit length. Each runs alone, so none affects another."""
        tokenizer = compiled_tokenizer(self.tokenizer_json)
        rows = []
        for text in track(texts, "Encoding"):
            ids = tokenizer.encode(text.encode("utf-8", "replace").decode()).ids
            opening, inner, closing = ids[:1], ids[1:-1] or ids[:1], ids[-1:]
            windows = [
                inner[at : at + _LONGEST_INPUT] for at in range(0, len(inner), _LONGEST_INPUT)
            ]
            states = [self._run(np.array([opening + window + closing]))[0] for window in windows]
            pooled = np.concatenate(states).mean(axis=0)
            rows.append(pooled / np.linalg.norm(pooled))
        return np.array(rows, np.float32)

    def _distil(self) -> Floats:
        tokenizer = compiled_tokenizer(self.tokenizer_json)
        ends = tokenizer.encode("a").ids
        pieces = np.arange(tokenizer.get_vocab_size())
        inputs = np.column_stack(
            [np.full_like(pieces, ends[0]), pieces, np.full_like(pieces, ends[-1])]
        )
        batches = track(range(0, len(inputs), _TABLE_BATCH), "Preparing word vectors (once)")
        table = np.concatenate(
            [self._run(inputs[at : at + _TABLE_BATCH]).mean(1) for at in batches]
        )
        return np.asarray(table - table.mean(axis=0))

    def _run(self, ids: Any) -> Floats:
        feed = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        wanted = {
            given.name: feed[given.name].astype(np.int64) for given in self._network.get_inputs()
        }
        return np.asarray(self._network.run(None, wanted)[0])

    @cached_property
    def _network(self) -> Any:
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        try:
            return onnxruntime.InferenceSession(self._files[1], providers=["CPUExecutionProvider"])
        except Exception as error:  # onnxruntime's errors share no base class.
            raise _damaged(self._files[1]) from error

    @cached_property
    def _files(self) -> tuple[Path, Path]:
        folder = Path(os.path.expanduser(self.name))  # noqa: PTH111
        if not folder.is_dir():
            folder = cache_folder() / "encoders" / self.name.replace("/", "--")
            if not _files_in(folder):
                _download(self.name, folder)
        if not (files := _files_in(folder)):
            raise Error(f"{self.name} holds no encoder in ONNX form.", hint=_OFFLINE_HINT)
        return files


@cache
def encoder_named(name: str) -> Encoder | None:
    return None if name.lower() == NO_ENCODER else Encoder(name)


@cache
def compiled_tokenizer(description: str) -> Any:
    """A tokenizer that neither pads nor truncates, from the text of a tokenizer.json."""
    from tokenizers import Tokenizer

    try:
        tokenizer = Tokenizer.from_str(description)
    except ValueError as error:
        raise _damaged(Path(_TOKENIZER)) from error
    tokenizer.padding = tokenizer.truncation = None
    return tokenizer.compile()


def _checksum(vectors: Floats) -> str:
    return xxhash.xxh3_64_hexdigest(vectors.data, seed=len(vectors))


def _files_in(folder: Path) -> tuple[Path, Path] | None:
    network = next((folder / name for name in _NETWORKS if (folder / name).is_file()), None)
    return (folder / _TOKENIZER, network) if network and (folder / _TOKENIZER).is_file() else None


def _damaged(file: Path) -> Error:
    return Error(
        f"The encoder's file {file} is damaged.",
        hint=f"Replace it, or delete {cache_folder() / 'encoders'} to download it again.",
    )


def _download(name: str, folder: Path) -> None:
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url
    from huggingface_hub.errors import RemoteEntryNotFoundError

    log.info("Downloading the encoder %s, once.", name)
    try:
        get_hf_file_metadata(hf_hub_url(name, _TOKENIZER))  # Fails at once; downloads retry.
        hf_hub_download(name, _TOKENIZER, local_dir=folder)
        for network in _NETWORKS:
            with suppress(RemoteEntryNotFoundError):
                hf_hub_download(name, network, local_dir=folder)
                return
    except Exception as error:  # The hub's client lets its HTTP library's own errors through.
        cause = str(error).splitlines()[0] if str(error) else type(error).__name__
        raise Error(
            f"The encoder {name} is no folder here, and could not be downloaded: {cause}",
            hint=_OFFLINE_HINT,
        ) from error
