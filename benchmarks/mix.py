"""The mix of lists drawn from held-out rows, against counting first guesses: docs/mix.md's table."""

from collections.abc import Iterator
from statistics import mean

from benchmarks.harness import BOOK, DATA, Row, timed
from nameclf import Classifier, load_dataset
from nameclf.analysis.shares import LEVEL
from nameclf.workspace.builtin import people_model
from tests.known_mixes import held_out_people, measured

_LISTS = 100


def mix() -> Iterator[Row]:
    builtin, people, book = Classifier.builtin(), held_out_people(DATA), load_dataset(BOOK)
    surnames = people.assign(text=people_model().surnames(people["text"].tolist()))
    for title, classifier, rows, sizes in (
        ("people", builtin, people, (5, 30, 200, 1000)),
        ("people's surnames", builtin, surnames, (30, 1000)),
        (
            "book surnames, `mlp`",
            Classifier(start="scratch").fit(book),
            book.split("test").rows,
            (30, 200),
        ),
    ):
        rows = rows[["text", "label"]].astype("str")
        for size in sizes:
            for found in measured(classifier.trained, rows, size, _LISTS).itertuples():
                yield Row(
                    f"Mix of {size:,} {title}: {found.Index}",
                    f"error {found.error:.1%}, coverage {found.coverage:.0%}, width {found.width:.0%}",
                    f"counting: {found.counting:.1%}",
                    found.error / found.counting,
                    {
                        "ratio 1": found.error < found.counting,
                        f"coverage {LEVEL:.0%}": found.coverage >= LEVEL,
                    },
                )
    pure = [builtin.mix(texts).loc[label] for label, texts in people.groupby("label")["text"]]
    share, reach = mean(p["share"] for p in pure), mean(float(p["high"] == 1) for p in pure)
    yield Row(
        "Mix of all the people of one origin",
        f"its share {share:.0%}, coverage {reach:.0%}",
        targets={f"coverage {LEVEL:.0%}": reach >= LEVEL},
    )
    names = people["text"].sample(1_000_000, replace=True, random_state=0).tolist()
    yield Row("Mix of a million names", f"{timed(lambda: builtin.mix(names)):.1f} s")
