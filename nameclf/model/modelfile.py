"""A model as one safetensors file: arrays, one of which holds a JSON description.

Nothing in a file is ever run. docs/formats.md describes the layout.
"""

import hashlib
import json
import re
import threading
from collections.abc import Callable, Mapping
from dataclasses import asdict, replace
from pathlib import Path, PurePath
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
import safetensors.numpy
import torch
from safetensors import SafetensorError

from nameclf.errors import ModelFileError
from nameclf.features.familiarity import Familiarity
from nameclf.features.featurizer import Featurizer
from nameclf.home import write_atomically
from nameclf.model.blend import Card, Member, Model
from nameclf.model.history import History
from nameclf.model.people import PeopleModel
from nameclf.model.people.encoder import NameEncoder
from nameclf.model.people.knowledge import Knowledge
from nameclf.model.sentences import SentenceEncoder
from nameclf.model.start import Encoder, Start
from nameclf.networks import Blueprint, build
from nameclf.settings import Settings, checked

VERSION = 2
LARGEST = 1 << 30

_TABLE = "0.network.table.weight"
_FACTS = ("classes", "class_shares", "calibrated", "is_prose", "evenness", "notes")
_ENCODERS: WeakValueDictionary[tuple[str, str], Encoder] = WeakValueDictionary()
_ONE_LOAD = threading.RLock()


def dumps(model: Model, whole: bool = True) -> bytes:
    """Unless `whole`, it only names its start's encoder, which a workspace keeps once for all."""
    arrays: dict[str, np.ndarray] = {"names": model.familiarity.names}
    members = []
    for number, member in enumerate(model.members):
        weights = {name: value.numpy() for name, value in member.network.state_dict().items()}
        arrays |= {f"{number}.network.{name}": value for name, value in weights.items()}
        arrays |= {
            f"{number}.features.{n}": value for n, value in member.featurizer.arrays().items()
        }
        members.append(
            {
                "settings": _without_folders(asdict(member.network.settings)),
                "units": member.featurizer.alphabet.units,
                "weight": member.weight,
                "history": member.history.to_json(),
            }
        )
    description = {name: getattr(model, name) for name in _FACTS} | {
        "card": vars(model.card) | {"settings": _without_folders(dict(model.card.settings))},
        "characters": model.familiarity.characters,
        "members": members,
    }
    if isinstance(model, PeopleModel):
        known, description["people"] = model.knowledge.stored()
        arrays |= {f"people.{name}": value for name, value in known.items()}
        arrays[_TABLE] = arrays[_TABLE].astype(np.float16)
    if start := model.start:
        about = {"name": start.encoder.name, "digest": start.encoder.digest}
        description["start"] = about | {"weight": start.weight, "alone": start.alone}
        arrays["start.layer"] = start.layer.numpy()
        if whole:
            arrays["start.encoder"] = np.frombuffer(start.encoder.content, np.uint8)
    arrays["description"] = np.frombuffer(json.dumps(description).encode(), np.uint8)
    # The library writes an array's memory as it lies, whatever its order.
    arrays = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    header = {"format": "nameclf", "version": str(VERSION), "sha256": _digest(arrays)}
    return safetensors.numpy.save(arrays, header)


def save(model: Model, path: Path) -> None:
    write_atomically(path, dumps(model))


def load(path: Path) -> Model:
    try:
        _check_size(path.stat().st_size, path.name)
        return loads(path.read_bytes(), path.name, shelf_for(path))
    except OSError as error:
        raise ModelFileError(f"Could not read {path}: {error.strerror}.") from error


def shelf_for(path: Path) -> Path:
    """Where the workspace that holds a run's model keeps encoders, each under its digest."""
    return path.absolute().parent.parent.parent / "starts"


def encoder_of(name: str, digest: str, read: Callable[[], bytes]) -> Encoder:
    """The one that is already in memory, if any. `digest` may be blank."""
    with _ONE_LOAD:
        if encoder := _ENCODERS.get((name, digest)):
            return encoder
        content = read()
        if name == SentenceEncoder.name:
            encoder = SentenceEncoder(content)
        elif name == NameEncoder.name and isinstance(
            people := loads(content, "Its start", is_start=True), PeopleModel
        ):
            encoder = NameEncoder(content, people)
        else:
            raise ModelFileError("Its start is of no kind that this nameclf knows.")
        if digest and encoder.digest != digest:
            raise ModelFileError("Its start is damaged: the contents don't match their checksum.")
        return _ENCODERS.setdefault((name, encoder.digest), encoder)


def _check_size(size: int, name: str) -> None:
    if size > LARGEST:
        raise ModelFileError(f"{name} is too large: a model file may be up to 1 GB.")


def loads(content: bytes, name: str, shelf: Path | None = None, is_start: bool = False) -> Model:
    _check_size(len(content), name)
    digest = _checked_header(content, name)["sha256"]
    try:
        arrays = safetensors.numpy.load(content)
    except (SafetensorError, KeyError, TypeError) as error:
        raise ModelFileError(f"{name} is cut short or damaged.") from error
    if _digest(arrays) != digest:
        raise ModelFileError(f"{name} is damaged: its contents don't match its checksum.")
    try:
        description = json.loads(arrays["description"].tobytes())
        classes = len(description["classes"])
        card = description["card"]
        chosen = {setting: checked(setting, value) for setting, value in card["settings"].items()}
        if "people" in description:
            arrays[_TABLE] = arrays[_TABLE].astype(np.float32)
        outputs = 2 * classes + 1 if "people" in description else classes
        model = Model(
            card=Card(str(card["model"]), abs(int(card["seed"])), chosen),
            members=[
                _member(member, _under(f"{number}.", arrays), outputs)
                for number, member in enumerate(description["members"])
            ],
            familiarity=Familiarity(arrays["names"], description["characters"]),
            **{fact: description[fact] for fact in _FACTS},
        )
        if "people" in description:
            known = Knowledge.restore(
                _under("people.", arrays), description["people"], len(arrays["names"])
            )
            model = PeopleModel(**vars(model), knowledge=known)
        answer = model.probabilities([model.familiarity.characters])
        if answer.shape != (1, classes) or not all(
            np.isfinite(a).all() for a in (answer, *arrays.values())
        ):
            raise ValueError("it does not give a number for each class")
        if "start" in description and not is_start:
            model = replace(model, start=_start(description["start"], arrays, model, name, shelf))
        return model
    except ModelFileError:
        raise
    except (LookupError, TypeError, ValueError, RuntimeError, AttributeError) as error:
        raise ModelFileError(f"{name} is damaged: its parts don't fit together.") from error


def _checked_header(content: bytes, name: str) -> dict[str, str]:
    """The library reads a header only from a path, so it is cut out here: a length, then JSON."""
    end = 8 + int.from_bytes(content[:8], "little")
    if not content:
        raise ModelFileError(f"{name} is empty.")
    if content[8:10] != b'{"':
        raise ModelFileError(f"{name} is not a nameclf model file.")
    try:
        header = dict(json.loads(content[8:end]).get("__metadata__", {}))
        version = int(header.get("version", 0)) if header.get("format") == "nameclf" else None
    except (ValueError, TypeError, RecursionError) as error:
        raise ModelFileError(f"{name} is cut short or damaged.") from error
    if version is None:
        raise ModelFileError(f"{name} is not a nameclf model file.")
    if version > VERSION:
        raise ModelFileError(
            f"{name} is in model format {version}, and this nameclf reads up to {VERSION}. "
            "Upgrade nameclf to open it."
        )
    return {"sha256": ""} | header


def _member(description: dict[str, Any], arrays: Mapping[str, np.ndarray], classes: int) -> Member:
    settings = Settings(**description["settings"])
    featurizer = Featurizer.restore(settings, description["units"], _under("features.", arrays))
    weights = {name: torch.from_numpy(array) for name, array in _under("network.", arrays).items()}
    vectors = arrays["network.table.weight"] if settings.vectors else None
    plan = Blueprint(
        settings, featurizer.size, classes, np.random.default_rng(0), vectors, blank=True
    )
    network = build(plan)
    network.load_state_dict(weights, assign=True)
    history = History.from_json(description["history"])
    return Member(featurizer, network.eval(), history, float(description["weight"]))


def _start(
    about: dict[str, Any],
    arrays: Mapping[str, np.ndarray],
    model: Model,
    name: str,
    shelf: Path | None,
) -> Start:
    digest, held = about["digest"], arrays.get("start.encoder")
    if not re.fullmatch("[0-9a-f]{64}", digest):
        raise ValueError("its start has no digest")
    if held is None and not (shelf and (shelf / digest).is_file()):
        raise ModelFileError(
            f"{name} lacks its start, which its workspace keeps apart. "
            "Download the model from the app, or train it with --out."
        )
    read = held.tobytes if held is not None else Path(shelf or "", digest).read_bytes
    try:
        encoder = encoder_of(about["name"], digest, read)
    except ModelFileError as error:
        raise ModelFileError(f"{name} can't be opened. {error}") from error
    layer = torch.from_numpy(arrays["start.layer"]).float()
    start = Start(encoder, layer, float(about["weight"]), list(map(float, about["alone"])))
    if (
        layer.shape != (encoder.width + 1, len(model.classes))
        or len(start.alone) != len(model.members)
        or not np.isfinite([start.weight, *start.alone]).all()
    ):
        raise ValueError("its start does not fit it")
    return start


def _under(prefix: str, arrays: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    return {
        name.removeprefix(prefix): array
        for name, array in arrays.items()
        if name.startswith(prefix)
    }


def _digest(arrays: Mapping[str, np.ndarray]) -> str:
    digest = hashlib.sha256()
    for name, array in sorted(arrays.items()):
        digest.update(f"{name} {array.dtype.str} {array.shape}".encode())
        digest.update(np.ascontiguousarray(array).data)
    return digest.hexdigest()


def _without_folders(settings: dict[str, Any]) -> dict[str, Any]:
    """A model file gets passed around, and should not tell where its maker keeps their files."""
    return (
        settings | {"vectors": PurePath(settings["vectors"]).name}
        if settings.get("vectors")
        else settings
    )
