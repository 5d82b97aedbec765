"""What kind of aspect this is: numbers from which the blend sets its weights."""

import numpy as np

from likethis.index.sample import Index
from likethis.methods.default.context import context_of
from likethis.methods.default.given import Given
from likethis.text.arrays import Floats

_NOT_HELD_OUT = ("surroundings", "unlike", "shortness")
_NEED_NO_DOCUMENT = ("wording", "meaning", "content", "wider")
_RAREST = 0.04


def traits_of(
    index: Index,
    given: Given,
    looks: dict[str, Floats],
    outranked: Floats,
    content: Floats,
    best: Floats,
) -> dict[str, float]:
    """A trait that cannot be told is NaN. Those named "own" come from held-out examples.

    looks: the signals of the examples' documents, with their examples held out.
    outranked: for each example, the share of the collection that outranks it when it is held out.
    content, best: scores of the index's sentences, and of its documents' best.
    """
    shard, own, like = index.shard, given.examples.shard, given.examples.like
    located = given.liked * given.located
    traits = {
        "few examples": 1 / len(like),
        "one example": not given.can_hold_out,
        "loose": 1 - located.sum(),
        "no encoder": index.encoder is None,
        "counter-examples": given.n_unlike / (given.n_unlike + 5),
        "few documents": len(best) ** -0.5,
    }

    def held_out(values: Floats, weights: Floats) -> float:
        known = given.can_hold_out and weights.any()
        return float(weights @ values / weights.sum()) if known else np.nan

    for name, values in looks.items():
        if name not in _NOT_HELD_OUT:
            weights = given.liked if name in _NEED_NO_DOCUMENT else located
            traits[f"own {name}"] = held_out(values, weights)
    traits["own next content"] = held_out(looks["content"], given.near(1, 1))
    traits["own near content"] = held_out(looks["content"], given.near(2, 4))

    length = np.mean([own.words[example].sum() for example in like])
    document_length = shard.words.sum() / np.count_nonzero(shard.document_words)
    # A rank is no finer than the aspect's standing in one document, or in a few of a hundred.
    finest = (_RAREST + 2 / (len(best) + 1)) * min(length / document_length, 0.2)
    rank = np.log(outranked + finest)
    rank += 0 if given.can_hold_out else np.nan
    opens = np.r_[own.opens_paragraph, True].astype(int)
    ends = [(opens[e[0]] + opens[e[-1] + 1]) / 2 for e in like if given.located[e[0]]]
    traits |= {
        "own median rank": np.median(rank),
        "own mean rank": rank.mean(),
        "own rank spread": rank.std(),
        "example words": np.log(length),
        "example sentences": np.log(np.mean([len(example) for example in like])),
        "whole paragraphs": np.mean(ends) if ends else np.nan,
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
