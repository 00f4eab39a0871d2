from xml.etree import ElementTree

import numpy as np

from nameclf.analysis.confusion import Confusion
from nameclf.charts.matrix import confusion_matrix


def test_a_cell_shows_its_exact_count_and_never_a_false_hundred():
    whole = Confusion(["a", "b"], np.array([[1470, 2], [0, 123_456]]))

    def numbers(as_shares):
        svg = ElementTree.fromstring(confusion_matrix(whole, ["a", "b"], as_shares))
        return [text.text for text in svg.findall("g[@pointer-events]/text")]

    assert (numbers(False), numbers(True)) == (["1470", "2", "123456"], [">99", "·", "100"])
