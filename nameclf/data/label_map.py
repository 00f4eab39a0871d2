"""Match another file's labels to a model's."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from nameclf.data.builtin.places import (
    MOSTLY,
    Place,
    country_of,
    fitting_codes,
    language_of,
    meaning_of,
)
from nameclf.data.dataset import Dataset
from nameclf.data.read.table import ChoiceNeeded
from nameclf.errors import DataError, SettingError
from nameclf.text.titles import label_key, pick
from nameclf.wording import listed

LabelMap = dict[str, str | None]  # None: the model has no such class

CODES = ("languages", "countries")


def rows_to_score(data: Dataset) -> Dataset:
    """The rows that the file itself marks as test rows or, if there are none, all."""
    test = data.split("test")
    return test if data.split_source == "file" and len(test) else data


def propose_label_map(
    labels: Collection[str],
    classes: Sequence[str],
    chosen: Mapping[str, str] | None = None,
    codes: str | None = None,
) -> LabelMap:
    """As `chosen`, then by spelling, then by place: "DE" is "German". A toss-up is left open.

    `codes` says whether codes such as "sv" are of "languages" or of "countries". Without it the
    whole column decides, and ChoiceNeeded is raised where both fit and give different matches.
    """
    if codes not in (None, *CODES):
        raise SettingError(
            f'Codes are of "languages" or of "countries", not {listed([str(codes)])}.'
        )
    spelled = {label_key(name): name for name in classes}
    spelled |= {
        label_key(pick(list(labels), label, "label")): pick(classes, name, "class")
        for label, name in (chosen or {}).items()
    }
    label_kinds, class_kinds = fitting_codes(labels), fitting_codes(classes)
    if sum(language_of(name) is not None for name in classes) <= MOSTLY * len(classes):
        class_kinds = ["countries"]  # a class such as "no" is a language's code by chance

    def matches(kind: str) -> LabelMap:
        label_kind = codes or (kind if kind in label_kinds else label_kinds[0])
        class_kind = kind if kind in class_kinds else class_kinds[0]
        meanings = {name: meaning_of(name, class_kind) for name in classes}
        named = {label_key(word): name for name, (word, _) in meanings.items()}
        places = {name: place for name, (_, place) in meanings.items() if place}
        if len(places) <= MOSTLY * len(classes):
            places = {}
        found: LabelMap = {}
        for label in labels:
            word, place = meaning_of(label, label_kind)
            by_name = spelled.get(label_key(label)) or named.get(label_key(word))
            # Rwandan is an origin of two countries, but the nationality of one.
            country = country_of(word) if place else None
            found[label] = by_name or _by_place(place, places) or _by_place(country, places)
        return found

    first, *others = map(matches, [codes] if codes else CODES)
    if doubtful := [label for other in others for label in first if first[label] != other[label]]:
        advice = f"The match for {listed(doubtful, 4)} depends on it."
        raise ChoiceNeeded("codes", CODES, advice)
    return first


def _by_place(place: Place | None, classes: Mapping[str, Place]) -> str | None:
    if place is None:
        return None
    same = [name for name, other in classes.items() if other == place]
    alike = [
        name
        for name, other in classes.items()
        # Austria and Germany share an origin, but one is not the other.
        if place.origin
        and other.origin == place.origin
        and not (place.is_country and other.is_country)
    ]
    matches = same or alike
    return matches[0] if len(matches) == 1 else None


def apply_label_map(data: Dataset, label_map: Mapping[str, str | None]) -> Dataset:
    """The rows whose label has a match, under the model's labels."""
    labels = data.rows["label"].map(label_map)
    if labels.isna().all():
        raise DataError(f"The model knows none of the file's labels: {listed(list(label_map))}.")
    return replace(data, rows=data.rows.assign(label=labels.astype("str"))).where(labels.notna())
