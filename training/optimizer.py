"""The optimisers for the three kinds of weights in a network."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

MATRIX_RATE, VECTOR_RATE, EMBEDDING_RATE = 0.006, 0.003, 0.05
MOMENTUM, WEIGHT_DECAY = 0.93, 0.02
# Narrow matrices, such as those of the attention bias, do better with Adam.
_NARROWEST_MATRIX = 32


class Optimizer:
    """Muon for matrices, Adagrad by row for the rows of embeddings that a batch used, else Adam.

    torch's own Muon computes in bfloat16, which most processors do many times slower than float32.
    """

    def __init__(self, model: nn.Module, row_paces: Tensor | None = None) -> None:
        """`row_paces` holds a factor on the learning rate of each row of embeddings."""
        self.row_paces = row_paces
        self.tables = [each.weight for each in model.modules() if isinstance(each, nn.EmbeddingBag)]
        self.dense = [each for each in model.parameters() if not _among(each, self.tables)]
        self.matrices = [
            each for each in self.dense if each.ndim == 2 and min(each.shape) >= _NARROWEST_MATRIX
        ]
        vectors = [each for each in self.dense if not _among(each, self.matrices)]
        self.adam = torch.optim.Adam(vectors, betas=(0.9, 0.98), fused=True)
        self.momenta = [torch.zeros_like(each) for each in self.matrices]
        self.row_squares = [torch.zeros(len(each)) for each in self.tables]

    @torch.no_grad()
    def step(self, pace: float) -> None:
        """Apply and clear the gradients, at `pace` times the full learning rates."""
        self.adam.param_groups[0]["lr"] = VECTOR_RATE * pace
        self.adam.step()
        for matrix, momentum in zip(self.matrices, self.momenta, strict=True):
            gradient = _gradient(matrix)
            momentum.lerp_(gradient, 1 - MOMENTUM)
            update = _orthogonalised(gradient.lerp(momentum, MOMENTUM))
            rate = MATRIX_RATE * pace
            matrix.mul_(1 - rate * WEIGHT_DECAY)
            matrix.sub_(update, alpha=rate * max(1, matrix.shape[0] / matrix.shape[1]) ** 0.5)
        for table, squares in zip(self.tables, self.row_squares, strict=True):
            gradient = _gradient(table).coalesce()
            rows, values = gradient.indices()[0], gradient.values()
            # Old gradients fade, so that common words go on learning.
            squares[rows] = squares[rows] * 0.998 + values.square().mean(dim=1)
            # The constant keeps a piece that was seen once, and hardly mattered, near zero.
            step = values / (squares[rows].sqrt() + 3e-3)[:, None]
            if self.row_paces is not None:
                step *= self.row_paces[rows, None]
            table.index_add_(0, rows, step, alpha=-EMBEDDING_RATE * pace)
        for weights in (*self.tables, *self.dense):
            weights.grad = None


def _among(weights: Tensor, others: Sequence[Tensor]) -> bool:
    return any(weights is each for each in others)


def _gradient(weights: Tensor) -> Tensor:
    assert weights.grad is not None
    return weights.grad


def _orthogonalised(matrix: Tensor) -> Tensor:
    """Bring all singular values near 1, by Newton-Schulz steps with Muon's coefficients."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonalised(matrix.T).T
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(5):
        gram = matrix @ matrix.T
        polynomial = torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315)
        matrix = torch.addmm(matrix, polynomial, matrix, beta=3.4445)
    return matrix
