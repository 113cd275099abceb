"""Trains the judge and writes its weights, or measures how well it does on examples that it has not seen."""

import argparse
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from random import Random

import numpy as np

from . import weights
from .evaluation import Result, evaluate
from .examples import Example, read_examples
from .features import Dataset, build_tool, dataset, merged, phrases_of
from .files import FileMaker
from .network import Network
from .training import Synonyms, student, teachers

SEED = 0
FILES_PER_EXAMPLE = 32
NOISE_PER_FILE = 0.4
FOLDS = 4
SHARDS = 4
"""The files are made in so many parts, each with its own seed, however many cores there are."""


def shard(examples: list[Example], count: int, tool: str, without_languages: list[str], seed: int) -> Dataset:
    maker = FileMaker(examples, Random(seed), without_languages)
    files = [maker.make(example) for example in examples for _ in range(count * example.weight)]
    return dataset(files + [maker.make_noise() for _ in range(int(len(files) * NOISE_PER_FILE))], tool)


def made_up(examples: list[Example], count: int, tool: str, without_languages: list[str]) -> Dataset:
    with ProcessPoolExecutor() as pool:
        return merged(list(pool.map(partial(shard, examples, count // SHARDS, tool, without_languages), range(SHARDS))))


def synonyms(examples: list[Example], tool: str, without_languages: list[str]) -> Synonyms:
    pairs = FileMaker(examples, Random(SEED), without_languages).synonyms()
    return phrases_of([word for word, _ in pairs], tool), phrases_of([head for _, head in pairs], tool)


def trained(examples: list[Example], count: int, tool: str, without_languages: list[str]) -> Network:
    data = made_up(examples, count, tool, without_languages)
    return student(data, teachers(data, synonyms(examples, tool, without_languages)))


def train(examples: list[Example]) -> None:
    print(f"Training on {FILES_PER_EXAMPLE} files for each of {len(examples)} examples.", flush=True)
    network = trained(examples, FILES_PER_EXAMPLE, build_tool(), [])
    weights.write(network)
    print(f"Wrote {weights.FILE.name}. Checking that the product computes what was trained.", flush=True)
    sample = shard(examples[::10], 1, build_tool(), [], SEED)
    difference = np.abs(network.scores(sample)[:, -2].clip(-8, 8) - (sample.present_scores / 128).clip(-8, 8)).mean()
    if difference > 0.2:
        raise SystemExit(f"Network.swift and network.py differ: their scores are {difference:.2f} apart on average.")
    print(f"Their scores are {difference:.2f} apart on average, which rounding explains.")


def cross_validate(examples: list[Example], by: str) -> None:
    """Leaves out a quarter of the topics or of the languages at a time. English always stays in."""
    tool, total = build_tool(), Result()
    groups = sorted({getattr(example, by) for example in examples} - {"en"})
    for fold in range(FOLDS):
        left_out = groups[fold::FOLDS]
        seen = [example for example in examples if getattr(example, by) not in left_out]
        unseen = [example for example in examples if getattr(example, by) in left_out]
        network = trained(seen, FILES_PER_EXAMPLE // 4, tool, left_out)
        test = made_up(unseen, SHARDS, tool, [])
        result = evaluate(test, network.scores(test))
        total += result
        print(f"Without {', '.join(left_out)}:\n  {result}", flush=True)
    print(f"In all:\n  {total}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/train-judge", description=__doc__)
    action = parser.add_mutually_exclusive_group()
    action.add_argument("--check", action="store_true", help="only check the notation of the examples")
    action.add_argument("--cross-validate", choices=["topic", "language"], help="measure, and write no weights")
    options = parser.parse_args()
    examples = read_examples()
    if options.check:
        maker = FileMaker(examples, Random(SEED))
        print(f"All {len([maker.make(example) for example in examples])} examples can be read.")
    elif options.cross_validate:
        cross_validate(examples, options.cross_validate)
    else:
        train(examples)


if __name__ == "__main__":
    main()
