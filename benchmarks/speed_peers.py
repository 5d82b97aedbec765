"""The pipelines that a user could assemble in place of likethis, each as a whole process.

    python speed_peers.py bm25 CORPUS EXAMPLES WORDS > passages.jsonl
    python speed_peers.py transformer CORPUS EXAMPLES WORDS SENTENCES > passages.jsonl

The transformer encodes only a random SENTENCES sentences, and prints on standard error how many
seconds, and CPU seconds, the rest would add.
"""

import gzip
import json
import random
import sys
import time

import numpy as np
from sentencex import segment


def bm25(sentences, examples):
    # bm25s needs none of these, but is slow to start if it finds them installed.
    sys.modules.update(dict.fromkeys(["numba", "scipy", "jax", "tqdm"]))
    import bm25s
    import Stemmer

    options = {"stopwords": "en", "stemmer": Stemmer.Stemmer("english"), "show_progress": False}
    index = bm25s.BM25()
    index.index(bm25s.tokenize(sentences, **options), show_progress=False)
    return index.get_scores(bm25s.tokenize(" ".join(examples), return_ids=False, **options)[0])


def transformer(sentences, examples, count):
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu")
    query = model.encode(examples, normalize_embeddings=True).mean(axis=0)
    chosen = random.Random(0).sample(range(len(sentences)), min(int(count), len(sentences)))
    # It batches by length, and the sample's batches must be about as even as the corpus's.
    began = np.array([time.perf_counter(), time.process_time()])
    vectors = model.encode([sentences[n] for n in chosen], batch_size=16, normalize_embeddings=True)
    took = [time.perf_counter(), time.process_time()] - began
    print(*took * (len(sentences) / len(chosen) - 1), file=sys.stderr)
    scores = np.zeros(len(sentences))
    scores[chosen] = vectors @ query
    return scores


def main(peer, corpus, examples, words, *options):
    with (gzip.open if corpus.endswith(".gz") else open)(corpus, "rb") as lines:
        documents = [json.loads(line) for line in lines]
    with open(examples, encoding="utf-8") as file:  # noqa: PTH123
        examples = file.read().split("\n\n")
    split = [[s for s in segment("en", document["text"]) if s.strip()] for document in documents]
    rank = {"bm25": bm25, "transformer": transformer}[peer]
    scores = rank([sentence for own in split for sentence in own], examples, *options)
    first = 0
    for document, own in zip(documents, split, strict=True):
        chosen, left = [], int(words)
        for number in np.argsort(-scores[first : first + len(own)]):
            if left <= 0:
                break
            chosen.append(number)
            left -= len(own[number].split())
        first += len(own)
        print(json.dumps({"id": document["id"], "passages": [own[n] for n in sorted(chosen)]}))


if __name__ == "__main__":
    main(*sys.argv[1:])
