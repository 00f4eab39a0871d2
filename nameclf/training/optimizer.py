"""How gradients become new weights."""

import torch
from torch import Tensor
from torch.optim.adam import adam
from torch.optim.sgd import sgd

from nameclf.networks import Network


class Optimizer:
    """Adam or SGD on all weights; or, for "sparse", row-wise Adagrad on the token table.

    A batch touches few of the table's rows, so "sparse" makes a step's cost independent of the
    vocabulary's size. Torch's functional optimisers are used since its classes import the compiler,
    which takes longer than most runs.
    """

    def __init__(self, network: Network) -> None:
        self.settings = network.settings
        table = network.table.weight
        self.table = table if self.settings.optimizer == "sparse" and table.requires_grad else None
        self.weights: list[Tensor] = [
            weight
            for weight in network.parameters()
            if weight.requires_grad and weight is not self.table
        ]
        self.means = [torch.zeros_like(weight) for weight in self.weights]
        self.squares = [torch.zeros_like(weight) for weight in self.weights]
        self.steps = [weight.new_zeros(()) for weight in self.weights]
        # Starting from one, not zero, keeps a rare token's first steps small.
        self.row_squares = table.new_ones(len(table))

    @torch.no_grad()
    def step(self, loss: Tensor, pace: float, rows: int) -> None:
        """`pace` scales the learning rate; `rows` is the number that the loss is a mean of."""
        # Unlike `backward`, this hands the table's gradient over still marked as sorted and distinct.
        found = torch.autograd.grad(
            loss, [*self.weights, *([] if self.table is None else [self.table])]
        )
        settings, rate = self.settings, self.settings.learning_rate * pace
        gradients = [gradient.to_dense().contiguous() for gradient in found[: len(self.weights)]]
        if settings.optimizer == "sgd":
            sgd(
                self.weights, gradients, list(self.means), lr=rate, momentum=settings.momentum,
                weight_decay=settings.weight_decay, dampening=0, nesterov=False, maximize=False,
            )  # fmt: skip
        else:
            adam(
                self.weights, gradients, self.means, self.squares, [], self.steps, lr=rate,
                beta1=0.9, beta2=0.999, eps=1e-8, weight_decay=settings.weight_decay,
                decoupled_weight_decay=True, amsgrad=False, maximize=False, fused=True,
            )  # fmt: skip
        if self.table is not None:
            if settings.weight_decay:  # on every row, as with Adam, so only this costs by the size
                self.table.mul_(1 - rate * settings.weight_decay)
            self._step_table(self.table, found[-1], rate * settings.table_boost, rows)

    def _step_table(self, table: Tensor, sparse: Tensor, rate: float, rows: int) -> None:
        tokens, gradient = sparse.indices()[0], sparse.values()  # (tokens,), (tokens, width)
        squares = torch.linalg.vector_norm(gradient, dim=1).square_().mul_(rows**2 / table.shape[1])
        squares += self.row_squares.index_select(0, tokens)
        self.row_squares.index_copy_(0, tokens, squares)
        table.index_add_(0, tokens, gradient.mul_(squares.rsqrt_().mul_(-rate * rows)[:, None]))
