"""What kind of aspect this is: numbers from which the blend sets its weights."""

import numpy as np

from likethis.index.sample import Index
from likethis.methods.default.context import context_of
from likethis.methods.default.given import Given
from likethis.text.arrays import Floats

_NOT_HELD_OUT = ("surroundings", "unlike", "shortness", "is heading")
_NEED_NO_DOCUMENT = ("wording", "meaning", "content", "wider")
_USUAL_OUTRANKED = (
    -3.5
)  # Its logarithm. With one example, which cannot be held out, this stands in.


def traits_of(
    index: Index,
    given: Given,
    looks: dict[str, Floats],
    outranked: Floats,
    content: Floats,
    best: Floats,
) -> dict[str, float]:
    """
    looks: the signals of the examples' documents, with their examples held out.
    outranked: for each example, the share of the collection that outranks it when it is held out.
    content, best: scores of the index's sentences, and of its documents' best.
    """
    shard, own, like = index.shard, given.examples.shard, given.examples.like
    trust = given.can_hold_out * len(like) / (len(like) + 2)
    located = given.liked * given.located
    traits = {
        "few examples": 1 / len(like),
        "one example": not given.can_hold_out,
        "loose": 1 - located.sum(),
        "no encoder": index.encoder is None,
        "counter-examples": given.n_unlike / (given.n_unlike + 5),
        "few documents": len(best) ** -0.5,
    }
    for name, values in looks.items():
        if name not in _NOT_HELD_OUT:
            weights = given.liked if name in _NEED_NO_DOCUMENT else located
            traits[f"own {name}"] = trust * (weights @ values)
    for name, weights in ("next", given.near(1, 1)), ("near", given.near(2, 4)):
        traits[f"{name} content"] = trust * (weights @ looks["content"]) / (weights.sum() + 1e-9)

    rank = (np.log(outranked + 2e-4) - _USUAL_OUTRANKED) * given.can_hold_out
    length = np.mean([own.words[example].sum() for example in like])
    document_length = shard.words.sum() / np.count_nonzero(shard.document_words)
    opens = np.r_[own.opens_paragraph, True]
    ends = [given.located[e[0]] * (int(opens[e[0]]) + int(opens[e[-1] + 1])) / 2 for e in like]
    traits |= {
        "median rank": np.median(rank),
        "mean rank": rank.mean(),
        "rank spread": rank.std(),
        "example words": np.log(length),
        "example sentences": np.log(np.mean([len(example) for example in like])),
        "whole paragraphs": np.mean(ends),
        "document words": np.log(document_length),
        "example share": np.log(length / document_length),
        "paragraph sentences": np.log(shard.n_sentences / shard.opens_paragraph.sum()),
        "skew": np.log1p(max(np.mean(np.minimum(content, 8) ** 3), 0)),
        "usual best": np.median(best),
        "spread of best": best.std(),
    }
    # Where scores come in long runs, the aspect fills sections.
    within = np.minimum(content, 8)
    within -= context_of(shard).documents.mean(within)
    for lag in 1, 5, 15:
        together = shard.document[lag:] == shard.document[:-lag]
        traits[f"run {lag}"] = np.sum(within[lag:] * within[:-lag] * together) / shard.n_sentences
    return {name: float(value) for name, value in traits.items()}
