"""The way from a text's pieces through a network's hidden units to its answer, in numbers."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray

from nameclf.features.encoded import UNKNOWN
from nameclf.model.blend import Member, Model
from nameclf.model.people import PeopleModel
from nameclf.networks.inference import infer
from nameclf.networks.mlp import Mlp
from nameclf.networks.rnn import Rnn
from nameclf.networks.table import norms

Floats = NDArray[np.float32]
_CLASSES_SHOWN = 3
_MOST_CHARACTERS = 200


@dataclass(frozen=True)
class Inside:
    """A lead is a share of the log-odds of the answer over the runner-up. Together they are all of it."""

    member: Member
    read: str  # the text as the network has it
    classes: list[str]  # the leaders, best first
    probabilities: list[float]
    activity: Floats  # (units,); of a network without hidden units, its pieces' values
    pulls: Floats  # (units, classes): what each adds to each leader's score
    others: dict[str, float]  # the leads of all else, by name
    pieces: list[str]
    drives: Floats | None  # (pieces, units): what each piece adds to each unit, in a bag
    states: list[Floats]  # of an RNN, per direction: (pieces, width), in the text's order

    @property
    def leads(self) -> Floats:
        return self.pulls[:, 0] - self.pulls[:, 1]

    @property
    def total(self) -> float:
        return float(self.leads.sum()) + sum(self.others.values())

    @property
    def has_units(self) -> bool:
        return self.member.network.settings.network not in ("linear", "bayes")


def shown_member(model: Model) -> Member:
    """Of an ensemble, its last MLP."""
    return max(reversed(model.members), key=lambda each: isinstance(each.network, Mlp))


@torch.inference_mode()
def inside(model: Model, text: str) -> Inside:
    member, text = shown_member(model), text[:_MOST_CHARACTERS] if not model.is_prose else text
    network, featurizer = member.network, member.featurizer
    chances = model.probabilities([text])[0]
    leaders = np.argsort(-chances, kind="stable")[:_CLASSES_SHOWN]
    if isinstance(model, PeopleModel):  # whose network reads single words
        text = max(model.surnames([text])[0].replace("-", " ").split() or [text], key=len)
    encoded = featurizer.encode([text])
    activity = infer(network, encoded, network.represent)[0].numpy()
    pieces, drives, states = [], None, []
    if network.settings.is_bag:
        vector = encoded.counts(featurizer.size)
        scale = norms(encoded)[0] if network.settings.scale_rows else 1
        rows = network.table.weight[vector.indices] * torch.from_numpy(vector.data / scale)[:, None]
        drives = (network.widen(rows.float()) if isinstance(network, Mlp) else rows.float()).numpy()
        pieces = [featurizer.tokens[number] for number in vector.indices]
    elif isinstance(network, Rnn):
        states = [each[:, 0].numpy() for each in network.states(encoded)]
        states[1:] = [each[::-1] for each in states[1:]]
        pieces = _units_read(member, text)[: len(states[0])]
    if network.settings.network == "linear" and drives is not None:
        pulls, activity = network.head(torch.from_numpy(drives)).numpy(), vector.data
    else:
        head = getattr(getattr(network, "head", None), "weight", None)
        pulls = activity[:, None] * (
            np.eye(len(activity)) if head is None else head.detach().numpy().T
        )
    pulls = (member.weight * pulls[:, leaders]).astype(np.float32)
    others = _others(model, member, text, leaders)
    if isinstance(model, PeopleModel):  # its parts multiply, so this is what is left
        odds = np.log(chances[leaders[0]] / max(chances[leaders[1]], 1e-38))
        others = {
            "Counts of real people, and the other words": float(
                odds - (pulls[:, 0] - pulls[:, 1]).sum()
            )
        }
    labels = [model.labels[number] for number in leaders]
    return Inside(
        member,
        text,
        labels,
        chances[leaders].tolist(),
        activity,
        pulls,
        others,
        pieces,
        drives,
        states,
    )


def _others(model: Model, shown: Member, text: str, leaders: NDArray[np.intp]) -> dict[str, float]:
    shift = model.prior_shift(model.trained_evenness, model.evenness)
    bias = shown.network.class_bias.detach().numpy()[: len(shift)]
    scores = {"Before reading anything": shown.weight * bias + shift}
    if rest := [member for member in model.members if member is not shown]:
        each = (m.weight * infer(m.network, m.featurizer.encode([text]))[0].numpy() for m in rest)
        scores["The ensemble's other members"] = np.sum(list(each), axis=0)
    if start := model.start:
        scores[f"The start: {start.encoder.title}"] = start.weight * start.scores([text])[0].numpy()
    return {name: float(each[leaders[0]] - each[leaders[1]]) for name, each in scores.items()}


def _units_read(member: Member, text: str) -> list[str]:
    alphabet = member.featurizer.alphabet
    names = ["", "?", "^", *alphabet.units]
    numbers = alphabet.read([text]).ids[:-1].tolist()
    return [names[n] if UNKNOWN <= n < len(names) else "·" for n in numbers]


class Favourites:
    """For each hidden unit, the texts that drive it hardest."""

    def __init__(self, member: Member, texts: Sequence[str]) -> None:
        self._texts = texts
        activity = infer(member.network, member.featurizer.encode(texts), member.network.represent)
        self._best = activity.topk(min(3, len(texts)), dim=0).indices.T.tolist()

    def of(self, unit: int) -> list[str]:
        return [self._texts[row] for row in self._best[unit]]
