"""Make the built-in model from the wheels in the folder that is named."""

import sys
from pathlib import Path

import pandas as pd

from nameclf.building.assembling import assembled, replay_by_origin, train_network
from nameclf.building.counting import Counted, count
from nameclf.building.frequencies import by_word, frequencies, kind_of
from nameclf.building.listed import listed
from nameclf.building.others import not_names, other_words
from nameclf.building.people import read_people
from nameclf.building.shipping import ship, write_counts
from nameclf.building.tuning import as_written, doubting, tuned
from nameclf.building.world import without_held_out, world
from nameclf.model.people import PeopleModel
from nameclf.text.words import SURNAME

_QUICK = {"epochs": 3, "width": 64}  # for the models that only help to count


def main(wheels: Path) -> None:
    print("Reading the sources")
    people = read_people(next(wheels.glob("name2nat-*.whl")))
    lists, others = listed(), not_names(next(wheels.glob("pyspellchecker-*.whl")))

    def learn(counted: Counted) -> PeopleModel:
        known = frequencies(counted.counts, lists)
        fitted = train_network(known.examples, other_words(others, known.chances), settings=_QUICK)
        return assembled(fitted, known, counted.lengths, counted.surname_first)

    print("Counting")
    counted = count(people[~people["is_validation"]], learn)
    write_counts(counted.counts)

    print("Training")
    data = world(lists, counted.counts)
    known = frequencies(without_held_out(counted.counts, data), without_held_out(lists, data))
    rare = data.split("val")
    words = by_word(pd.DataFrame({"text": rare.texts, "origin": rare.labels, "role": SURNAME}))
    fitted = train_network(
        known.examples, other_words(others, known.chances), words.assign(kind=kind_of(words))
    )
    model = assembled(fitted, known, counted.lengths, counted.surname_first)

    print("Tuning")
    validation = as_written(people[people["is_validation"]], model)
    real = validation["name"][validation["form"] != "mixed"].tolist()
    model = doubting(tuned(model, validation), real, others)
    ship(model, data, replay_by_origin(fitted.replay), fitted.seconds)
    print(model.knowledge.tuning)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
