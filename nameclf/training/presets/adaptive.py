"""Our own presets, which take their values from the table for the data's kind."""

from collections.abc import Callable, Mapping

from nameclf.training.presets.base import Preset, Shape, Values
from nameclf.training.presets.names import NAMES
from nameclf.training.presets.table import Table
from nameclf.training.presets.texts import SHORT_TEXTS, TEXTS


def table_for(shape: Shape) -> Table:
    return (SHORT_TEXTS if shape.is_short else TEXTS) if shape.is_prose else NAMES


def _alone(network: str) -> Callable[[Shape], list[Values]]:
    return lambda shape: [table_for(shape).values(network, shape)]


ADAPTIVE: Mapping[str, Preset] = {
    "mlp": Preset(
        "MLP",
        "A hidden layer over short runs of letters, such as “ov” at the end, or over words and "
        "pairs of words. It knows which runs occur, but not how distant ones are ordered.",
        _alone("mlp"),
    ),
    "rnn": Preset(
        "RNN",
        "Reads from both ends, a step at a time, carrying a memory of what came before. "
        "It sees order, but learns slowly and reads only the start of a long text.",
        _alone("rnn"),
    ),
    "linear": Preset(
        "Linear",
        "Every short run of letters or words votes for each class, which makes it the fastest. "
        "It can't see that two runs mean something else together.",
        _alone("linear"),
    ),
    "cnn": Preset(
        "CNN",
        "Hundreds of small pattern detectors slide along the text, and each reports its best match. "
        "It can't relate patterns that lie far apart.",
        _alone("cnn"),
    ),
    "embedding": Preset(
        "Embedding",
        "Averages a learned or pretrained vector per token, then applies a hidden layer. "
        "The average forgets the order.",
        _alone("embedding"),
    ),
    "ensemble": Preset(
        "Ensemble",
        "Trains RNNs, a CNN and MLPs, with naive Bayes for full names, and blends them as the validation rows advise. "
        "It is the most accurate and the slowest, and can't fix a mistake that all of them make.",
        lambda shape: table_for(shape).ensemble(shape),
    ),
}
