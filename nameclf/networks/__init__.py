"""One small module per network, all behind the `Network` contract."""

from nameclf.networks.base import Blueprint, Network
from nameclf.networks.bayes import Bayes
from nameclf.networks.cnn import Cnn
from nameclf.networks.embedding import Embedding
from nameclf.networks.linear import Linear
from nameclf.networks.mlp import Mlp
from nameclf.networks.rnn import Rnn

__all__ = ["Blueprint", "Network", "build"]

_NETWORKS = {
    "linear": Linear,
    "bayes": Bayes,
    "mlp": Mlp,
    "rnn": Rnn,
    "cnn": Cnn,
    "embedding": Embedding,
}


def build(plan: Blueprint) -> Network:
    return _NETWORKS[plan.settings.network](plan)
