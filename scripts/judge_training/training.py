"""Trains several networks on the examples, and then one more that imitates their average.

Each network has quirks of its own, such as a rare word that it takes for a sign of health data. The average has far
fewer, but the binary has room for only one network.
"""

from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from copy import deepcopy
from functools import partial

import numpy as np

from .features import Dataset, Floats, Lists
from .network import Batch, Gradient, Indices, Network

MOST_TOKENS = 32_000
LARGEST_IN_VECTOR, LARGEST_WEIGHT = 45 / 32, 1.99
"""The weights' file can spell no larger numbers."""
TEACHERS, TEACHER_EPOCHS, STUDENT_EPOCHS = 4, 2, 2
TABLES_IN_BATCH = 192
HIDDEN_TOKENS, HIDDEN_PHRASES = 0.2, 0.05
"""Training hides these shares, since real stores are full of words that no example has."""
Synonyms = tuple[Lists, Lists]
"""The phrases of some words, and in the same order those of the English words that they stand for."""


class Optimiser:
    """Adam for the layers, and Adagrad for the vectors, of which a batch touches few."""

    def __init__(self, network: Network, steps: int, speed: float = 1) -> None:
        self.network, self.steps, self.speed, self.step = network, steps, speed, 0
        self.parameters = network.weights + network.biases
        self.means, self.squares = ([np.zeros_like(part) for part in self.parameters] for _ in range(2))
        self.vector_squares = np.full(len(network.keys), 1e-7, np.float32)

    def follow(self, gradient: Gradient) -> None:
        (at_layers, at_vectors, used), vectors = gradient, self.network.vectors
        self.step += 1
        rate = self.speed * min(1, self.step / 100, 1.6 * (1 - self.step / self.steps) + 0.01)
        self.vector_squares[used] += (at_vectors * at_vectors).mean(1)
        change = np.float32(0.1 * rate) * at_vectors / np.sqrt(self.vector_squares[used])[:, None]
        vectors[used] = (vectors[used] - change).clip(-LARGEST_IN_VECTOR, LARGEST_IN_VECTOR)
        for parameter, own, mean, square in zip(self.parameters, at_layers, self.means, self.squares, strict=True):
            mean += 0.1 * (own - mean)
            square += 0.005 * (own * own - square)
            direction = mean / (1 - 0.9**self.step) / (np.sqrt(square / (1 - 0.995**self.step)) + 1e-8)
            parameter -= np.float32(0.002 * rate) * (direction + 0.05 * parameter * (parameter.ndim > 1))
            parameter.clip(-LARGEST_WEIGHT, LARGEST_WEIGHT, out=parameter)


def vocabulary(data: Dataset, synonyms: Synonyms) -> Indices:
    """The keys of the glossary's words and of the most used tokens, sorted."""
    used = np.concatenate([data.tables.items[:, 1], data.columns.items[:, 1]])
    uses = np.bincount(used, minlength=len(data.phrases.starts) - 1)
    keys, positions = np.unique(data.phrases.items[:, 0], return_inverse=True)
    counts = np.bincount(positions, np.repeat(uses, np.diff(data.phrases.starts)))
    counts[np.isin(keys, synonyms[0].items[synonyms[0].starts[:-1], 0])] += 100
    return np.sort(keys[np.argsort(-counts, kind="stable")[:MOST_TOKENS]])


def batches(
    data: Dataset, network: Network, epochs: int, speed: float = 1
) -> Iterator[tuple[Batch, Floats, Optimiser]]:
    """Yields whole tables in a random order, with some of their features hidden, and their columns' targets."""
    starts = np.searchsorted(data.table_of_column, np.arange(len(data.tables.starts))).astype(np.int32)
    by_table, tables = Lists(np.arange(len(data.targets), dtype=np.int32), starts), np.unique(data.table_of_column)
    count = max(len(tables) // TABLES_IN_BATCH, 1)
    optimiser = Optimiser(network, count * epochs, speed)
    for _ in range(epochs):
        for part in np.array_split(network.random.permutation(tables), count):
            columns = by_table.take(part)[0]
            batch = Batch.of(data, columns)
            yield batch.keeping(network.kept(len(batch.pools), HIDDEN_PHRASES)), data.targets[columns], optimiser


def chance(scores: Floats) -> Floats:
    result: Floats = (1 / (1 + np.exp(-scores.clip(-30, 30)))).astype(np.float32)
    return result


def errors(chances: Floats, targets: Floats) -> Floats:
    result: Floats = np.nan_to_num(chances - targets) / np.float32(len(targets))
    # Whether a record is public matters less than what a column is.
    result[:, -1] *= 0.3
    return result


def draw_together(network: Network, synonyms: Synonyms) -> None:
    """Moves some words of the glossary towards their English words, which far more examples use."""
    numbers = network.random.integers(len(synonyms[0].starts) - 1, size=128)
    (words, used), (heads, of_heads) = (network.phrase_matrix(side, numbers) for side in synonyms)
    distance = words @ network.vectors[used] - heads @ network.vectors[of_heads]
    network.vectors[used] -= np.float32(0.08) * (words.T @ distance) / np.maximum(words.sum(0).A.T, 1)


def teacher(data: Dataset, synonyms: Synonyms, keys: Indices, seed: int) -> Network:
    network = Network(keys, data.targets.shape[1], seed)
    for batch, targets, optimiser in batches(data, network, TEACHER_EPOCHS):
        scores, backward = network.forward(data.phrases, batch, HIDDEN_TOKENS)
        optimiser.follow(backward(errors(chance(scores), targets)))
        draw_together(network, synonyms)
    return network


def shuffle_some(batch: Batch, random: np.random.Generator) -> None:
    """Swaps features between tables. The teachers agree on the examples, and show their quirks only on such mixtures."""
    is_mixed = random.random(len(batch.pools)) < random.choice([0, 0.15, 0.3, 0.5])
    for role in np.unique(batch.roles):
        chosen = np.flatnonzero(is_mixed & (batch.roles == role))
        batch.phrases[chosen] = random.permutation(batch.phrases[chosen])


def student(data: Dataset, teachers: list[Network]) -> Network:
    network = deepcopy(teachers[0])
    for batch, targets, optimiser in batches(data, network, STUDENT_EPOCHS, speed=0.5):
        shuffle_some(batch, network.random)
        wanted = np.mean([one.forward(data.phrases, batch)[0] for one in teachers], axis=0)
        scores, backward = network.forward(data.phrases, batch)
        # Halving the scores keeps a small chance from looking the same as none.
        optimiser.follow(backward(errors(chance(scores / 2), np.where(np.isnan(targets), np.nan, chance(wanted / 2)))))
    network.vectors = network.vectors.clip(-LARGEST_IN_VECTOR, LARGEST_IN_VECTOR)
    return network


def teachers(data: Dataset, synonyms: Synonyms) -> list[Network]:
    with ProcessPoolExecutor() as pool:
        return list(pool.map(partial(teacher, data, synonyms, vocabulary(data, synonyms)), range(TEACHERS)))
