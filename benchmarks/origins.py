"""The built-in model's scores on outside lists, and the tables in docs/builtin.md."""

from collections.abc import Iterator

import pandas as pd

from benchmarks import checks
from benchmarks.checks import answered, means
from benchmarks.harness import BOOK, Row
from nameclf import load_dataset
from nameclf.data.builtin.places import origins as known_origins
from nameclf.workspace.builtin import people_model


def _shown(answers: pd.DataFrame, digits: int = 1) -> str:
    return " / ".join(f"{score:.{digits}f}" for score in means(answers)) if len(answers) else ""


def origins() -> Iterator[Row | str]:
    model, people = people_model(), checks.people()
    book = load_dataset(BOOK).rows[["text", "label"]].drop_duplicates()
    lists = {
        "People, whole names": (people, (72, 86)),
        "People, last word first": (checks.turned(people), (72, 86)),
        "People, surname alone": (
            people.assign(text=model.surnames(people["text"].tolist())),
            None,
        ),
        "Commonest surnames": (checks.commonest_surnames(), (84, 95)),
        "The book's surnames": (checks.surnames(book), (62, 82)),
        "Held-out rows of `world`": (
            checks.surnames(load_dataset("world").split("test").rows),
            None,
        ),
    }
    answers = {title: answered(model, rows) for title, (rows, _) in lists.items()}
    for title, (_, target) in lists.items():
        if target:
            reached = all(
                score >= goal for score, goal in zip(means(answers[title]), target, strict=True)
            )
            targets = {"{} / {}".format(*target): reached}
            yield Row(
                f"Built-in model, top 1 / top 3. {title}", _shown(answers[title]), targets=targets
            )

    yield (
        "\n| List | Names | All | Seen | Unseen | Share seen | Right when 90% sure | Doubted |\n"
        + "|---" * 8
        + "|"
    )
    for title, rows in answers.items():
        scores = map(_shown, (rows, rows[rows["seen"]], rows[~rows["seen"]]))
        shares = (
            rows["seen"],
            rows["top1"][rows["confidence"] >= 0.9],
            rows["doubtful"] | rows["refused"],
        )
        cells = [title, f"{len(rows):,}", *scores, *(f"{share.mean():.1%}" for share in shares)]
        yield "| " + " | ".join(cells) + " |"

    yield "\n| Not names | Texts | Declined or doubted |\n|---|---|---|"
    for title, texts in checks.not_names().items():
        yield f"| {title} | {len(texts):,} | {checks.share_doubted(model, texts):.0%} |"

    yield "\n| Origin | Region | People | Commonest surnames | Held out |\n" + "|---" * 5 + "|"
    titles = ("People, whole names", "Commonest surnames", "Held-out rows of `world`")
    for origin, place in known_origins().items():
        own = (
            rows[[right == [origin] for right in rows["right"]]]
            for rows in map(answers.__getitem__, titles)
        )
        yield (
            "| "
            + " | ".join([origin, place.region or "", *(_shown(rows, 0) for rows in own)])
            + " |"
        )
