"""The terms that stand for each topic, as in the 2018 paper's Tables 2 and 6."""

from dataclasses import dataclass
from numbers import Integral
from typing import Literal, get_args

import numpy as np
from scipy.special import rel_entr

from likethis.core.errors import UsageError, unknown_choice
from likethis.methods.topics.ranking import RAREST, Ranker

Order = Literal["contrast", "probability"]


@dataclass(frozen=True)
class Topic:
    """`chosen` marks the topic that scores sentences under F_train. `terms` are stems."""

    model: Literal["topic", "context"]
    number: int
    chosen: bool
    terms: list[str]


def top_terms(ranker: object, count: int = 25, by: Order = "contrast") -> list[Topic]:
    """`probability` orders by P(w|z), as the paper does; `contrast`, by its excess over θ_U."""
    if not isinstance(ranker, Ranker):
        raise UsageError(
            "This model's method has no topics.", hint="Learn with hybrid-topic, plsa or lda."
        )
    if by not in get_args(Order):
        raise unknown_choice("order of terms", by, get_args(Order))
    if not isinstance(count, Integral) or count < 1:
        raise UsageError(f"{count!r} terms cannot be shown.", hint="Give a whole number from 1.")
    stems, background = ranker.lexicon.stems, np.maximum(ranker.background[:-1], RAREST)
    topics = []
    for model in ranker.models:
        for number, chances in enumerate(model.topics[:-1].T):
            merit = chances if by == "probability" else rel_entr(chances, background)
            best = np.argsort(-merit, kind="stable")[:count]
            topics.append(
                Topic(
                    "context" if model.gradient else "topic",
                    number + 1,
                    ranker.ranking == "train" and number == model.chosen,
                    [stems[term] for term in best.tolist() if merit[term] > 0],
                )
            )
    return topics
