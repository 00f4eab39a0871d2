"""What the training rows say about a spelling: its nearest neighbours, and its telltale parts."""

import numpy as np
import pandas as pd
from scipy.stats import hypergeom

from nameclf.analysis.predictions import Predictions
from nameclf.data.dataset import Dataset
from nameclf.features.encoded import UNKNOWN
from nameclf.features.featurizer import Featurizer
from nameclf.settings import Settings

_MOST_CHARACTERS = 15_000_000  # indexed; of more training text than this, an even sample
_MOST_CONTRASTED = 1500  # distinct rows on each side
_CHANCE = 0.05


class SpellingIndex:
    """The distinct training rows as TF-IDF vectors of their n-grams or words, whatever the model."""

    def __init__(self, data: Dataset) -> None:
        rows = data.rows[data.rows["split"] == "train"].drop_duplicates(["text", "label"])
        self.rows = rows.iloc[:: 1 + int(rows["text"].str.len().sum()) // _MOST_CHARACTERS]
        tokens = (
            {"unit": "words", "marks": False} if data.is_prose else {"ngram_min": 2, "ngram_max": 3}
        )
        settings = Settings(weighting="tfidf", accents="fold", **tokens)
        self.featurizer, encoded = Featurizer.learn(settings, self.rows["text"].tolist())
        vectors = encoded.counts(self.featurizer.size)
        self.lengths = np.sqrt(vectors.power(2).sum(1)) + 1e-9
        self.by_token = vectors.tocsc()
        self.labels = pd.Categorical(self.rows["label"])

    def nearest(self, text: str, count: int = 8) -> pd.DataFrame:
        """Training rows with their cosine `similarity` to the text, nearest first."""
        query = self.featurizer.encode([text]).counts(self.featurizer.size)
        similarity = self.by_token[:, query.indices] @ query.data / self.lengths
        similarity /= np.linalg.norm(query.data) + 1e-9
        best = np.argpartition(-similarity, min(count, len(similarity) - 1))[:count]
        near = self.rows.iloc[best][["text", "label"]].assign(
            similarity=similarity[best].clip(max=1)
        )
        return near[near["similarity"] > 0].sort_values(
            "similarity", ascending=False, kind="stable"
        )

    def telltales(self, p: Predictions, true: str, predicted: str, count: int = 8) -> pd.DataFrame:
        """Tokens commoner in a cell's rows than in the rows of its class that came out right.

        `in_cell` and `in_correct` are the shares of those rows with the token; `train_true` and
        `train_predicted` count the training rows of each class that have it; `sure` says whether the
        gap is more than chance, given how many tokens were tried.
        """
        groups = [_some(p.data.rows["text"][p.cell(true, guess)]) for guess in (predicted, true)]
        (wrong, in_cell), (right, in_correct) = ((len(g), self._rows_with(g)) for g in groups)
        tried = np.flatnonzero(in_cell >= min(2, max(1, wrong)))
        tokens = tried[in_cell[tried] * max(right, 1) > in_correct[tried] * wrong]
        cases, case = np.unique(  # few differ, and each is slow to work out
            [in_cell[tokens], in_correct[tokens]], axis=1, return_inverse=True
        )
        chance = hypergeom.sf(cases[0] - 1, wrong + right, cases.sum(0), wrong)[case.ravel()]
        best = np.lexsort((-in_cell[tokens], chance))[:count]
        tokens = tokens[best]
        rows, starts = self.by_token.indices, self.by_token.indptr
        holders = [self.labels[rows[starts[token] : starts[token + 1]]] for token in tokens]
        return pd.DataFrame(
            {
                "token": [self.featurizer.tokens[token] for token in tokens],
                "in_cell": in_cell[tokens] / max(wrong, 1),
                "in_correct": in_correct[tokens] / max(right, 1),
                "train_true": [(labels == true).sum() for labels in holders],
                "train_predicted": [(labels == predicted).sum() for labels in holders],
                "sure": chance[best] * len(tried) < _CHANCE,
            }
        )

    def _rows_with(self, texts: list[str]) -> np.ndarray:
        ids = self.featurizer.encode(texts).ids.ravel() if texts else np.zeros(0, int)
        return np.bincount(ids[ids > UNKNOWN], minlength=self.featurizer.size)


def _some(texts: pd.Series) -> list[str]:
    distinct = texts.unique()
    return distinct[:: 1 + len(distinct) // _MOST_CONTRASTED].tolist()
