"""Tags a gzipped column file with python-crfsuite. Arguments: the model, the data and its templates.

Prints a line of JSON for each sentence: its attributes, its tags, and each token's marginals by label.
"""

import json
import sys

from run_crfsuite import Job, open_tagger, read_examples

if __name__ == "__main__":
    job: Job = {"model": sys.argv[1], "data": sys.argv[2], "templates": sys.argv[3]}  # type: ignore[typeddict-item]
    tagger = open_tagger(job)
    labels = tagger.labels()
    for items, _ in read_examples(job):
        answer = {
            "input": [[attribute.decode() for attribute in item] for item in items],
            "tags": tagger.tag(items),
            "marginals": [{label: tagger.marginal(label, t) for label in labels} for t in range(len(items))],
        }
        print(json.dumps(answer))
