"""The top three for a million distinct names."""

import csv
import sys
import tempfile
from collections.abc import Iterator
from contextlib import redirect_stdout, suppress
from pathlib import Path
from statistics import median

from benchmarks.contestants import FASTTEXT_SMALL, train_fasttext
from benchmarks.harness import BOOK, NANA, Row, apart, peak_megabytes, race, timed
from nameclf import load_dataset

NAMES = 1_000_000


def _prepare(folder: Path) -> float:
    """Real names, and the share of them that have accents. The peer's model is fitted apart."""
    from nameclf import Classifier

    names = list(
        dict.fromkeys(name for name in load_dataset(NANA).texts if not set(name) & set(',";'))
    )[:NAMES]
    assert len(names) == NAMES
    for copies in (1, 4):
        (folder / f"names-{copies}.txt").write_text("\n".join(names * copies) + "\n", "utf-8")
    Classifier(start="scratch").fit(load_dataset(BOOK)).save(folder / "ours")
    return sum(not name.isascii() for name in names) / NAMES


def _fit_peer(folder: Path) -> None:
    train_fasttext(load_dataset(BOOK).split("train"), 0, FASTTEXT_SMALL).save_model(
        str(folder / "theirs")
    )


def _names(folder: Path) -> list[str]:
    return (folder / "names-1.txt").read_text("utf-8").splitlines()


def _ours(folder: Path) -> float:
    from nameclf import Classifier

    classifier, names = Classifier.load(folder / "ours"), _names(folder)
    return timed(lambda: classifier.rank_many(names, 3))


def _theirs(folder: Path) -> float:
    import fasttext

    model, names = fasttext.load_model(str(folder / "theirs")), _names(folder)
    return timed(lambda: model.predict(names, 3))


def _our_command(folder: Path, copies: int = 1) -> tuple[float, float]:
    from nameclf import Classifier, cli  # noqa: F401

    def command() -> None:
        with (folder / "out.csv").open("w") as file, redirect_stdout(file), suppress(SystemExit):
            cli.main()

    sys.argv[1:] = [
        "predict",
        "--input",
        f"{folder}/names-{copies}.txt",
        "--model-file",
        f"{folder}/ours",
    ]
    seconds, megabytes = timed(command), peak_megabytes()
    with (folder / "out.csv").open("rb") as file:
        assert sum(1 for _ in file) == 1 + copies * NAMES
    return seconds, megabytes


def _their_files(folder: Path) -> float:
    import fasttext

    def command() -> None:
        names = _names(folder)
        labels, shares = fasttext.load_model(str(folder / "theirs")).predict(names, 3)
        with (folder / "out.csv").open("w", encoding="utf-8") as file:
            rows = zip(names, labels, shares, strict=True)
            csv.writer(file).writerows(
                (name, *best, *map("{:.4f}".format, p.tolist())) for name, best, p in rows
            )

    return timed(command)


def prediction() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        accented = apart(_prepare, folder)
        apart(_fit_peer, folder)
        rounds = [
            (
                apart(_ours, folder),
                apart(_theirs, folder),
                *apart(_our_command, folder),
                apart(_their_files, folder),
            )
            for _ in range(3)
        ]
        ours, theirs, command, megabytes, their_files = map(median, zip(*rounds, strict=True))
        yield race(
            f"Top 3 for a million names ({accented:.0%} accented), Python",
            ours,
            "fastText",
            theirs,
            0.2,
        )
        yield race("The same, file to file, command line", command, "fastText", their_files, 0.5)
        _, more = apart(_our_command, folder, 4)
        yield Row(
            "Its memory for 1 and 4 million",
            f"{megabytes:.0f} and {more:.0f} MB",
            targets={"bounded": more < 1.25 * megabytes},
        )
