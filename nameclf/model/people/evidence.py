"""What single words say: their counts where there are any, and the network's view of their spelling."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from nameclf.features.encoded import offsets_of
from nameclf.features.familiarity import Familiarity
from nameclf.model.blend import Member
from nameclf.model.people.knowledge import Floats, Knowledge, Tuning
from nameclf.text.scripts import leading_script
from nameclf.text.spelling import Spelling, fingerprints, letters
from nameclf.text.words import GIVEN, SURNAME, Mask

WITH_ACCENTS = Spelling(fold_accents=False)
_AT_ONCE = 1024  # words, so that their scores stay in the cache
_LONGEST = 14  # bytes; past this, a word is no rarer
_INITIALS = 3e-4  # the chance of any one pair
_MISPLACED = 1e-5  # a surname is this likely anywhere, beside where it is likeliest
_LEAST = 1e-9  # of a word's best class, so that products stay clear of underflow


@dataclass(frozen=True)
class Sighting:
    """What is known of some words, before it is weighed."""

    hidden: Tensor  # (words, width): what the network's last layer sees
    spelled: Tensor  # (words, classes): how likely as a new word of each class; a row sums to one
    counted: NDArray[np.int64]  # places in that matrix, flattened...
    chances: Floats  # ...and their chances by the counts
    sizes: Floats  # (words,): in bytes
    is_readable: Mask  # whether it has a letter of a script that some origin uses


@dataclass(frozen=True)
class Evidence:
    likelihoods: Tensor  # (words, classes)
    strangeness: Floats  # (4, words): log-odds of no name, against its best class, each role, and its spelling
    is_readable: Mask

    def of(self, which: NDArray[np.int32], role: int) -> Tensor:
        """(words, origins)"""
        return _by_role(self.likelihoods)[:, role].index_select(0, torch.tensor(which))


def _by_role(classes: Tensor) -> Tensor:
    return classes[..., :-1].unflatten(-1, (2, -1))


@torch.inference_mode()
def sighted(
    spellings: pa.Array, member: Member, familiarity: Familiarity, knowledge: Knowledge
) -> Sighting:
    spellings = pc.utf8_rtrim(spellings, ".")
    texts = spellings.to_pylist()
    novelty = torch.tensor(knowledge.novelty).log()
    encoded = member.featurizer.encode(texts)
    spelled = torch.empty(len(texts), len(novelty))
    hidden = member.network.represent(encoded)
    for start in range(0, len(texts), _AT_ONCE):
        scores = member.network.head(hidden[start : start + _AT_ONCE])
        torch.add(novelty, scores, alpha=member.weight, out=scores)
        torch.softmax(scores, 1, out=spelled[start : start + _AT_ONCE])
    is_readable = _keep_to_scripts(spelled, spellings, knowledge)

    # A word is looked up with its accents, which say much, and failing that without them.
    places = familiarity.places(fingerprints(letters(texts, WITH_ACCENTS)))
    again = np.flatnonzero((places < 0) & ~pc.string_is_ascii(spellings).to_numpy(False))
    if len(again):
        places[again] = familiarity.places(fingerprints(letters(spellings.take(again).to_pylist())))
    rows = np.flatnonzero(places >= 0)
    starts = knowledge.starts[places[rows]]
    sizes = knowledge.starts[places[rows] + 1] - starts
    entries = np.arange(sizes.sum()) + (starts - offsets_of(sizes)[:-1]).repeat(sizes)
    counted = rows.repeat(sizes) * spelled.shape[1] + knowledge.kinds[entries]
    in_bytes = pc.binary_length(spellings).to_numpy().astype(np.float32)
    return Sighting(hidden, spelled, counted, knowledge.chances[entries], in_bytes, is_readable)


def _keep_to_scripts(spelled: Tensor, spellings: pa.Array, knowledge: Knowledge) -> Mask:
    """A word in a script of their own belongs to the origins that use it, whatever its letters."""
    is_readable = pc.match_substring_regex(spellings, "[A-Za-z]").to_numpy(False)
    if is_readable.all():
        return is_readable
    rows = np.flatnonzero(~is_readable)
    scripts = np.array([leading_script(word) for word in spellings.take(rows).to_pylist()], object)
    is_readable[rows] = scripts == "Latin"
    for script in knowledge.scripts.keys() & set(scripts):
        some = rows[scripts == script]
        allowed = torch.zeros(spelled.shape[1])
        allowed[:-1].view(2, -1)[:, knowledge.scripts[script]] = 1
        spelled[some] = functional.normalize((spelled[some] + _LEAST) * allowed, p=1)
        is_readable[some] = True
    return is_readable


@torch.inference_mode()
def weighed(sighting: Sighting, may_be_initials: Mask, tuning: Tuning, prior: Tensor) -> Evidence:
    """In the sighting's own memory, which is spoiled."""
    classes = sighting.spelled
    # Counts are chances among all words, so they are set against this one's chance as a new word.
    scale = np.exp(tuning.rarity + tuning.rarity_per_byte * np.minimum(sighting.sizes, _LONGEST))
    classes.numpy().ravel()[sighting.counted] += (
        sighting.chances * scale[sighting.counted // classes.shape[1]]
    )
    roles, other = _by_role(classes), classes[:, -1:]
    initials = np.flatnonzero(may_be_initials)
    roles.numpy()[initials, GIVEN] += _INITIALS * scale[initials, None]

    best = roles.amax(2)  # (words, roles)
    top = best.amax(1, keepdim=True).clamp_(min=1e-30)
    overall = (classes[:, :-1] @ torch.block_diag(prior, prior).T).clamp_(min=1e-30)
    as_names = torch.cat([top, overall, 1 + 1e-7 - other], dim=1)
    strangeness = (other / as_names).clamp_(1e-7, 1e7).log_()
    anywhere = torch.empty_like(best)
    anywhere[:, SURNAME] = _MISPLACED * best[:, SURNAME]
    anywhere[:, GIVEN] = tuning.abroad * best[:, GIVEN] + tuning.borrowed * overall[:, GIVEN]
    roles += (anywhere + _LEAST * top.clamp(min=1e-3))[..., None]
    return Evidence(classes, strangeness.T.contiguous().numpy(), sighting.is_readable)
