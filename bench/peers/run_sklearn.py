"""Trains scikit-learn's usual pipelines on examples in a JSON file, and prints how they did as JSON."""

import json
import os
import sys
import time

os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"

import sklearn
from sklearn.feature_extraction import DictVectorizer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC

PIPELINES = {
    "tf-idf": lambda: make_pipeline(
        make_union(
            TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True),
            TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True),
        ),
        LinearSVC(random_state=0),
    ),
    "svm": lambda: make_pipeline(DictVectorizer(sparse=False), StandardScaler(), LinearSVC(random_state=0)),
    "logistic": lambda: make_pipeline(
        DictVectorizer(sparse=False), StandardScaler(), LogisticRegression(max_iter=1000)
    ),
}


def columns(examples: list[dict], indices: list[int]) -> tuple[list, list]:
    return [examples[i]["input"] for i in indices], [examples[i]["output"] for i in indices]


def main(name: str, path: str) -> dict:
    with open(path, encoding="utf-8") as file:
        trial = json.load(file)
    right = count = seconds = predict_seconds = 0
    for split in trial["splits"]:
        inputs, outputs = columns(trial["examples"], split["training"])
        test_inputs, truths = columns(trial["examples"], split["test"])
        start = time.process_time()
        model = PIPELINES[name]().fit(inputs, outputs)
        trained = time.process_time()
        guesses = model.predict(test_inputs)
        predict_seconds += time.process_time() - trained
        seconds += trained - start
        right += sum(str(guess) == truth for guess, truth in zip(guesses, truths))
        count += len(truths)
    return {
        "tool": f"scikit-learn {sklearn.__version__}",
        "accuracy": right / count,
        "seconds": seconds / len(trial["splits"]),
        "predictionsPerSecond": count / predict_seconds,
    }


if __name__ == "__main__":
    print(json.dumps(main(*sys.argv[1:])))
