"""What each token means to a network: its pull towards each class, before and after training."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from nameclf.features import outline
from nameclf.features.encoded import NOTHING, UNKNOWN, Encoded
from nameclf.model.blend import Member, Model
from nameclf.networks import Blueprint, Network, build
from nameclf.networks.inference import infer
from nameclf.training.fit import member_generators

_MOST_RANKED = 30_000


def _pulls(network: Network, tokens: NDArray[np.integer], classes: int) -> NDArray[np.float32]:
    """(tokens, classes): the scores of each token alone, less those of no token, centred on zero.

    For a linear model these are its weights.
    """
    ids = np.append(NOTHING, tokens).astype(np.int32)[:, None]
    scores = infer(network, Encoded(ids, np.arange(len(ids) + 1))).numpy()[:, :classes]
    pulls = scores[1:] - scores[0]
    return pulls - pulls.mean(1, keepdims=True)


class TokenWeights:
    """Of an ensemble, those of its last MLP. Of a model of whole names, those towards surnames."""

    def __init__(self, model: Model) -> None:
        self.classes = model.labels
        networks = [member.network.settings.network for member in model.members]
        number = max(range(len(networks)), key=lambda place: (networks[place] == "mlp", place))
        self.member: Member = model.members[number]
        settings, table = self.member.network.settings, self.member.network.table.weight
        self.untrained: Network | None = None
        if (
            not settings.vectors or settings.freeze_vectors
        ):  # tuning overwrites the starting vectors
            rng = member_generators(model.card.seed, len(model.members))[number]
            vectors = table.detach().numpy() if settings.vectors else None
            self.untrained = build(
                Blueprint(settings, len(table), self.member.network.classes, rng, vectors)
            ).eval()

    def find(self, typed: str) -> int | None:
        """The feature of a word, phrase or run of letters, with ^ and $ for a name's ends."""
        featurizer = self.member.featurizer
        if typed in outline.TOKENS and typed in featurizer.tokens:
            return featurizer.tokens.index(typed)
        first, featurizer = featurizer.first_word, featurizer.words or featurizer
        typed = typed.strip("“”")
        by_word = featurizer.alphabet.by_word
        starts, ends = (
            not by_word and mark for mark in (typed.startswith("^"), typed.endswith("$"))
        )
        encoded = featurizer.positions([typed[starts : len(typed) - ends]])
        slot = len(encoded.ids) - 1 + starts + ends - featurizer.settings.ngram_min
        if (
            len(encoded.ids) < 2
            or not 0 <= slot <= featurizer.settings.ngram_max - featurizer.settings.ngram_min
        ):
            return None
        feature = int(encoded.ids[0 if starts else 1, slot])
        return first + feature if feature > UNKNOWN else None

    def of(self, feature: int) -> pd.DataFrame:
        """Per class, the pull `after` training and, where it can be rebuilt, `before`."""
        networks = {"before": self.untrained, "after": self.member.network}
        pulls = {
            when: _pulls(net, np.array([feature]), len(self.classes))[0]
            for when, net in networks.items()
            if net
        }
        return pd.DataFrame({"label": self.classes, **pulls})

    def strongest(self, count: int = 10) -> pd.DataFrame:
        """Each class's strongest tokens: `label`, `token`, `weight`."""
        network, featurizer = self.member.network, self.member.featurizer
        first = featurizer.first_word + UNKNOWN + 1  # words say more to a reader than their pieces
        sizes = np.linalg.norm(network.table.weight.detach().numpy()[first:], axis=1)
        tokens = first + np.argsort(-sizes, kind="stable")[:_MOST_RANKED]
        pulls = _pulls(network, tokens, len(self.classes))
        return pd.DataFrame(
            [
                (label, featurizer.tokens[tokens[row]], float(pulls[row, column]))
                for column, label in enumerate(self.classes)
                for row in np.argsort(-pulls[:, column], kind="stable")[:count]
            ],
            columns=["label", "token", "weight"],
        )
