"""Match another file's labels to a model's."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from nameclf.data.builtin.places import Place, are_places, language_of, place_of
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
    label_kinds, class_kinds = _fitting_codes(labels), _fitting_codes(classes)

    def matches(kind: str) -> LabelMap:
        own = _meanings(labels, codes or (kind if kind in label_kinds else label_kinds[0]))
        theirs = _meanings(classes, kind if kind in class_kinds else class_kinds[0])
        named = {label_key(meaning): name for name, meaning in theirs.items() if meaning}
        places = {name: place for name, meaning in theirs.items() if (place := place_of(meaning))}
        if not are_places(list(theirs.values())):
            places = {}
        return {
            label: spelled.get(label_key(label))
            or named.get(label_key(meaning))
            or _by_place(meaning, places)
            for label, meaning in own.items()
        }

    first, *others = map(matches, [codes] if codes else CODES)
    if doubtful := [label for other in others for label in first if first[label] != other[label]]:
        advice = f"The match for {listed(doubtful, 4)} depends on it."
        raise ChoiceNeeded("codes", CODES, advice)
    return first


def _is_country_code(label: str) -> bool:
    return len(label.strip()) <= 3 and place_of(label) is not None


def _fitting_codes(labels: Collection[str]) -> list[str]:
    """The kinds of code that explain the most labels."""
    languages = sum(language_of(label) is not None for label in labels)
    counts = dict(zip(CODES, (languages, sum(map(_is_country_code, labels))), strict=True))
    return [kind for kind, count in counts.items() if count == max(counts.values())]


def _meanings(labels: Collection[str], kind: str) -> dict[str, str]:
    """Each label in a form that `place_of` reads rightly; blank for a code of the other kind."""
    if kind == "countries":
        return {label: label for label in labels}
    return {
        label: language_of(label) or ("" if _is_country_code(label) else label) for label in labels
    }


def _by_place(label: str, classes: Mapping[str, Place]) -> str | None:
    if (place := place_of(label)) is None:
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
