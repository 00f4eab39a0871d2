"""Match another file's labels to a model's."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from nameclf.data.builtin.places import Place, are_places, place_of
from nameclf.data.dataset import Dataset
from nameclf.errors import DataError
from nameclf.text.titles import label_key, pick
from nameclf.wording import listed

LabelMap = dict[str, str | None]  # None: the model has no such class


def rows_to_score(data: Dataset) -> Dataset:
    """The rows that the file itself marks as test rows or, if there are none, all."""
    test = data.split("test")
    return test if data.split_source == "file" and len(test) else data


def propose_label_map(
    labels: Collection[str], classes: Sequence[str], chosen: Mapping[str, str] | None = None
) -> LabelMap:
    """As `chosen`, then by spelling, then by place: "DE" is "German". A toss-up is left open."""
    spelled = {label_key(name): name for name in classes}
    spelled |= {
        label_key(pick(list(labels), label, "label")): pick(classes, name, "class")
        for label, name in (chosen or {}).items()
    }
    places = {name: place for name in classes if (place := place_of(name))}
    if not are_places(list(classes)):
        places = {}
    return {label: spelled.get(label_key(label)) or _by_place(label, places) for label in labels}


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
