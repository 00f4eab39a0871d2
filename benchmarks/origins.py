"""The built-in model's scores on outside lists, and the table in docs/builtin.md."""

from collections.abc import Iterator

import pandas as pd

from benchmarks.harness import BOOK, DATA, Row
from nameclf import Classifier, Dataset, load_dataset
from nameclf.analysis.scores import per_class
from nameclf.data.builtin.places import origins as known_origins
from nameclf.data.builtin.world import OWN


def origins() -> Iterator[Row | str]:
    classifier, world, book = Classifier.builtin(), load_dataset("world"), load_dataset(BOOK)

    def by_origin(data: Dataset) -> pd.DataFrame:
        return (
            100
            * per_class(classifier.evaluate(data))
            .query("rows > 0")
            .set_index("label")[["recall", "top3"]]
        )

    held_out = by_origin(world.split("test"))
    wikidata = by_origin(load_dataset(DATA / "origins-check.csv"))
    distinct = by_origin(book.where(~book.rows.duplicated(["text", "label"])))
    for title, scores, (first, third) in (
        ("Wikidata's", wikidata, (79, 93)),
        ("the book's", distinct, (62, 82)),
    ):
        top1, top3 = scores.mean()
        targets = {f"{first} / {third}": top1 >= first and top3 >= third}
        if scores is wikidata:
            targets["each origin's top 3 at least 65"] = scores["top3"].min() >= 65
        yield Row(
            f"Built-in model on {title} names, top 1 / top 3",
            f"{top1:.1f} / {top3:.1f}",
            targets=targets,
        )

    yield (
        "\n| Origin | Region | Own names | Package names | Held out | Wikidata | Book |\n"
        + "|---" * 7
        + "|"
    )
    names = world.rows.groupby(["label", world.extras["source"] == OWN])["group"].nunique()
    for origin, place in known_origins().items():
        cells = [
            "{:.0f} / {:.0f}".format(*t.loc[origin]) if origin in t.index else ""
            for t in (held_out, wikidata, distinct)
        ]
        sizes = [f"{names.get((origin, own), 0):,}" for own in (True, False)]
        yield "| " + " | ".join([origin, place.region or "", *sizes, *cells]) + " |"
