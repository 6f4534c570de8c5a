"""Drives python-crfsuite. The one argument is a job in JSON (see crfsuite.ts); the answer is printed as JSON."""

import gzip
import json
import platform
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from itertools import groupby
from pathlib import Path
from typing import NotRequired, TypedDict

import pycrfsuite
from templates import Templates

TIMED_PASSES = 5

Items = list[tuple[bytes, ...]] | list[dict[str, float]]


class Job(TypedDict):
    command: str
    model: str
    # A gzipped column file if there are templates, else JSON Lines whose inputs are attributes with values.
    data: str
    templates: NotRequired[str]
    algorithm: str
    parameters: dict[str, float | bool]


def read_columns(path: str) -> Iterator[tuple[list[list[str]], list[str]]]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        for is_sentence, group in groupby(map(str.split, lines), bool):
            if is_sentence:
                rows = list(group)
                yield rows, [row.pop() for row in rows]


def read_examples(job: Job) -> Iterator[tuple[Items, list[str]]]:
    """One example at a time, so that Python's copy of the attributes does not count towards peak memory."""
    if "templates" in job:
        templates = Templates(Path(job["templates"]).read_bytes())
        for tokens, labels in read_columns(job["data"]):
            yield templates.expand(tokens), labels
    else:
        with open(job["data"], encoding="utf-8") as lines:
            for example in map(json.loads, lines):
                yield example["input"], example["output"]


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def open_tagger(job: Job) -> pycrfsuite.Tagger:
    tagger = pycrfsuite.Tagger()
    tagger.open(job["model"])
    return tagger


def train(job: Job) -> dict[str, float]:
    trainer = pycrfsuite.Trainer(job["algorithm"], job["parameters"], verbose=False)
    for items, labels in read_examples(job):
        trainer.append(items, labels)
    elapsed = seconds(lambda: trainer.train(job["model"]))
    last = trainer.logparser.last_iteration
    return {"trainSeconds": elapsed, "iterations": last["num"], "loss": last["loss"]}


def tag(job: Job) -> list[list[str]]:
    tagger = open_tagger(job)
    return [tagger.tag(items) for items, _ in read_examples(job)]


def ready_made(job: Job) -> float:
    """Seconds for a pass over attributes that are already in CRFsuite's own form."""
    tagger = open_tagger(job)
    items = [pycrfsuite.ItemSequence(attributes) for attributes, _ in read_examples(job)]
    return statistics.median(seconds(lambda: [tagger.tag(s) for s in items]) for _ in range(TIMED_PASSES))


def version(_: Job) -> str:
    from importlib import metadata  # Slow to import, so it is kept out of the timed commands.

    return f"python-crfsuite {metadata.version('python-crfsuite')} on Python {platform.python_version()}"


if __name__ == "__main__":
    given: Job = json.loads(sys.argv[1])
    commands: dict[str, Callable[[Job], object]] = {f.__name__: f for f in (train, tag, ready_made, version)}
    print(json.dumps(commands[given["command"]](given)))
