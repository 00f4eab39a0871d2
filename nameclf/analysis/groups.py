"""Many classes as a few groups, so that their matrix can be read."""

import numpy as np
from scipy.cluster import hierarchy

from nameclf.analysis.confusion import Confusion
from nameclf.data.builtin.places import places_of
from nameclf.text.titles import unique_headers
from nameclf.wording import shortened

Groups = dict[str, list[str]]  # each one's classes, by its name
_LARGEST, _MOST_GROUPS = 12, 16


def by_region(whole: Confusion) -> Groups:
    """Empty unless the classes are places."""
    places, groups = places_of(whole.labels), Groups()
    for label in whole.labels if places else ():
        place = places.get(label)
        groups.setdefault((place and place.region) or "Elsewhere", []).append(label)
    return groups if len(groups) > 1 else {}


def by_confusion(whole: Confusion) -> Groups:
    """The branches of the tree of confusions, cut as high as keeps them small. Small ones are joined."""
    size = max(_LARGEST, -(-3 * len(whole.labels) // (2 * _MOST_GROUPS)))
    waiting, cut = [hierarchy.to_tree(whole.tree())], list[list[int]]()
    while waiting:
        node = waiting.pop()
        if node.count > size:
            waiting += [node.right, node.left]
        elif room := [
            each
            for each in cut
            if len(each) + node.count <= size and min(len(each), node.count) < size / 2
        ]:
            room[-1] += node.pre_order()
        else:
            cut.append(node.pre_order())
    rows = whole.counts.sum(1)
    names = [
        shortened(whole.labels[each[int(np.argmax(rows[each]))]], 20)
        + f" +{len(each) - 1}" * (len(each) > 1)
        for each in cut
    ]
    return {
        name: [whole.labels[n] for n in each]
        for name, each in zip(unique_headers(names), cut, strict=True)
    }


def grouped(whole: Confusion, groups: Groups) -> Confusion:
    member = np.array([np.isin(whole.labels, classes) for classes in groups.values()], float)
    return Confusion(list(groups), (member @ whole.counts @ member.T).round().astype(np.intp))
