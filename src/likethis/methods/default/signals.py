"""The evidence about each sentence, which the blend weighs."""

from dataclasses import dataclass

import numpy as np

from likethis.index.shard import Shard
from likethis.methods.default.context import context_of
from likethis.methods.default.place import MEASURES
from likethis.text.arrays import Floats

# A sentence's likeness to: the examples, in two ways; the surest finds; a wider circle of finds;
# what stands around the examples; the counter-examples. "content" joins examples and finds.
CHANNELS = ("wording", "meaning", "content", "wider", "surroundings", "unlike")
HIGHEST = 12.0  # Deviations.


@dataclass(frozen=True)
class RoughScale:
    """How to take a first look at the scores, and what is usual for that look."""

    place_weight: float
    ceiling: float  # An example is very like itself, but lifts its neighbours only as a find does.
    mean: float = 0.0
    deviation: float = 1.0
    usual_best: float = 0.0  # The median of the documents' best.


def rough_scores(shard: Shard, content: Floats, place: Floats, scale: RoughScale) -> Floats:
    """Content, neighbours and place under fixed weights: enough to pick finds to learn from."""
    context, content = context_of(shard), np.minimum(content, scale.ceiling)
    rough = content + context.near.around(content) + 0.3 * context.shortness
    rough += scale.place_weight * place.mean(axis=0)
    return (rough - scale.mean) / scale.deviation


def signals_of(
    shard: Shard, channels: Floats, place: Floats, found_place: Floats, scale: RoughScale
) -> dict[str, Floats]:
    """`channels` is (n_channels, n_sentences); the two places are (n_measures, n_sentences)."""
    context = context_of(shard)
    signals = dict(zip(CHANNELS, np.clip(channels, -HIGHEST, HIGHEST), strict=True))
    content, wider, surroundings = (
        np.minimum(signals[name], scale.ceiling) for name in ("content", "wider", "surroundings")
    )
    topic = (content + wider) / 2
    rough = rough_scores(shard, content, place, scale)
    best = context.documents.max(rough)
    keenness = 1.5 * (rough - best)

    signals["content above 3"] = np.maximum(signals["content"] - 3, 0)
    signals["unlike"] = np.maximum(signals["unlike"] - np.maximum(signals["content"], 0) / 2 - 1, 0)
    signals["surroundings"] = context.near.around(surroundings)
    signals["just before"], signals["just after"] = context.near.sides(content)
    signals["before"], signals["after"] = context.far.sides(topic)
    signals["paragraph"] = context.paragraphs.mean(content)
    signals["paragraph best"] = context.paragraphs.max(content)
    signals["section"] = context.sections.mean(topic)
    signals["heading"] = context.sections.first(content * shard.heading)
    signals["document"] = context.documents.mean(content)
    signals["rough"] = rough
    signals["document best"] = best - scale.usual_best
    signals["gap to best"] = np.maximum(rough - best, -4)
    signals["share of document"] = (
        np.maximum(keenness - np.log(context.documents.sum(np.exp(keenness))), -9) / 2
    )
    signals["shortness"] = context.shortness
    for measure, of_examples, of_finds in zip(MEASURES, place, found_place, strict=True):
        signals[f"place {measure}"], signals[f"found place {measure}"] = of_examples, of_finds
    return signals
