"""The model. Sources/Detection/Meaning/Network/Network.swift is the same model in integers."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix  # type: ignore[import-untyped]

from .features import Dataset, Floats, Lists

VECTOR_LENGTH = 48
TABLE_ROLES, COLUMN_ROLES = 8, 3
HIDDEN = (64, 32)
Indices = NDArray[Any]
Gradient = tuple[list[Floats], Floats, Indices]
"""That of the layers, that of some vectors, and the positions of those vectors."""


@dataclass
class Batch:
    """The features of some columns. A pool is one role of one table or column, and those of the tables come first."""

    phrases: Indices
    roles: Indices
    pools: Indices
    """The pool of each feature, in rising order."""
    table_of_column: Indices
    tables: int

    @staticmethod
    def of(data: Dataset, columns: Indices) -> "Batch":
        tables, table_of_column = np.unique(data.table_of_column[columns], return_inverse=True)
        (shared, of_table), (own, of_column) = data.tables.take(tables), data.columns.take(columns)
        first = len(tables) * TABLE_ROLES - TABLE_ROLES
        pools = np.concatenate([of_table * TABLE_ROLES + shared[:, 0], first + of_column * COLUMN_ROLES + own[:, 0]])
        order = np.argsort(pools, kind="stable")
        roles, phrases = np.concatenate([shared, own])[order].T
        return Batch(phrases, roles, pools[order], table_of_column, len(tables))

    def keeping(self, kept: NDArray[np.bool_]) -> "Batch":
        return Batch(self.phrases[kept], self.roles[kept], self.pools[kept], self.table_of_column, self.tables)


def pooled(vectors: Floats, members: Indices, pools: Indices, count: int) -> Floats:
    """The greatest number in each position among the vectors of each pool."""
    result = np.zeros((count, VECTOR_LENGTH), np.float32)
    turns = np.arange(len(pools)) - np.searchsorted(pools, pools)
    order = np.argsort(turns, kind="stable")
    # Taking the first of every pool, then the second, and so on is many times quicker than `np.maximum.at`.
    for turn in np.split(order, np.flatnonzero(np.diff(turns[order])) + 1):
        result[pools[turn]] = np.maximum(result[pools[turn]], vectors[members[turn]])
    return result


def summed(rows: Floats, groups: Indices, count: int) -> Floats:
    ones = np.ones(len(groups), np.float32)
    result: Floats = csr_matrix((ones, (groups, np.arange(len(groups)))), shape=(count, len(groups))) @ rows
    return result


class Network:
    def __init__(self, keys: Indices, outputs: int, seed: int) -> None:
        """`keys` are those of the tokens that it will know, sorted."""
        self.random = np.random.default_rng(seed)
        self.keys = keys
        self.vectors = self.noise((len(keys), VECTOR_LENGTH), 0.03)
        sizes = [(TABLE_ROLES + COLUMN_ROLES) * VECTOR_LENGTH, *HIDDEN, outputs]
        self.weights = [self.noise((m, n), (2 / m) ** 0.5) for m, n in pairwise(sizes)]
        self.biases = [np.full(size, 0.05, np.float32) for size in sizes[1:]]
        # Most columns are harmless.
        self.biases[-1][:] = -1.9

    def noise(self, shape: tuple[int, int], size: float) -> Floats:
        return (self.random.standard_normal(shape) * size).astype(np.float32)

    def kept(self, count: int, hidden: float) -> NDArray[np.bool_]:
        return self.random.random(count, np.float32) >= hidden if hidden else np.ones(count, np.bool_)

    def phrase_matrix(self, phrases: Lists, numbers: Indices, hidden: float = 0) -> tuple[Any, Indices]:
        """Each phrase's weight for each token that is in use, and the positions of those tokens in `keys`."""
        tokens, owners = phrases.take(numbers)
        positions = np.searchsorted(self.keys, tokens[:, 0]).clip(max=len(self.keys) - 1)
        keep = (self.keys[positions] == tokens[:, 0]) & self.kept(len(tokens), hidden)
        used, places = np.unique(positions[keep], return_inverse=True)
        weights = tokens[keep, 1].astype(np.float32) / np.float32(32 * (1 - hidden))
        return csr_matrix((weights, (owners[keep], places)), shape=(len(numbers), len(used))), used

    def forward(
        self, all_phrases: Lists, batch: Batch, hidden: float = 0
    ) -> tuple[Floats, Callable[[Floats], Gradient]]:
        """The scores of a batch, and a function from their gradient to that of the parameters.

        `hidden` is the share of the tokens to leave out, and twice the share of the first layer's units.
        """
        numbers, members = np.unique(batch.phrases, return_inverse=True)
        split, columns = batch.tables * TABLE_ROLES, len(batch.table_of_column)
        matrix, used = self.phrase_matrix(all_phrases, numbers, hidden)
        phrases = np.maximum(matrix @ self.vectors[used], 0)
        inputs = pooled(phrases, members, batch.pools, split + columns * COLUMN_ROLES)
        table_inputs, column_inputs = inputs[:split].reshape(batch.tables, -1), inputs[split:].reshape(columns, -1)
        table_weights, column_weights = np.split(self.weights[0], [TABLE_ROLES * VECTOR_LENGTH])
        sums = (table_inputs @ table_weights)[batch.table_of_column] + column_inputs @ column_weights + self.biases[0]
        mask = (sums > 0) * self.kept(sums.size, hidden / 2).reshape(sums.shape) / np.float32(1 - hidden / 2)
        first = sums * mask
        second = np.maximum(first @ self.weights[1] + self.biases[1], 0)

        def backward(at_scores: Floats) -> Gradient:
            at_second = (at_scores @ self.weights[2].T) * (second > 0)
            at_first = (at_second @ self.weights[1].T) * mask
            at_tables = summed(at_first, batch.table_of_column, batch.tables)
            at_pools = [at_tables @ table_weights.T, at_first @ column_weights.T]
            at_inputs = np.concatenate([part.reshape(-1, VECTOR_LENGTH) for part in at_pools])
            at_members = at_inputs[batch.pools] * (phrases[members] == inputs[batch.pools])
            at_phrases = summed(at_members, members, len(numbers)) * (phrases > 0)
            at_weights = [
                np.concatenate([table_inputs.T @ at_tables, column_inputs.T @ at_first]),
                first.T @ at_second,
                second.T @ at_scores,
            ]
            return at_weights + [part.sum(0) for part in (at_first, at_second, at_scores)], matrix.T @ at_phrases, used

        return second @ self.weights[2] + self.biases[2], backward

    def scores(self, data: Dataset) -> Floats:
        parts = np.array_split(np.arange(len(data.targets)), len(data.targets) // 4000 + 1)
        return np.concatenate([self.forward(data.phrases, Batch.of(data, part))[0] for part in parts])
