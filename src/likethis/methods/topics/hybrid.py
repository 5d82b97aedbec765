"""Rank sentences by a topic model and a context model, both biased to the examples.

Follows Liang, Liu, Chen and Jiang (2018), Section 3, in its three stages: `gradients`, `network`
and `ranking`. Those modules and `units` say where they depart from the paper.
"""

from dataclasses import dataclass

from likethis.index.examples import Examples
from likethis.index.sample import Index
from likethis.methods.settings import setting
from likethis.methods.topics import em
from likethis.methods.topics.evidence import Evidence, TopicSettings, evidence_of
from likethis.methods.topics.gradients import Gradient
from likethis.methods.topics.network import Network
from likethis.methods.topics.ranking import Ranker as Ranker
from likethis.text.arrays import Floats


@dataclass(frozen=True)
class Settings(TopicSettings):
    contexts: int = setting(0, "T, the number of contexts; 0 for as many as topics.", 0, 200)
    gradient: Gradient = setting("difference", "The gradient document: Eq. 1 or Eq. 2.")
    beta: float = setting(0.4, "The topic model's weight against the context model's.", 0, 1)
    lambda_: float = setting(1.0, "The weight of the bias to the examples.", 0, 1e12)
    gamma: float = setting(0.02, "The step that moves topics apart.", 0, 1, printed=0.1)


def fit(index: Index, examples: Examples, settings: Settings) -> Ranker:
    evidence = evidence_of(index, examples, settings)
    parts = (
        (settings.topics, settings.beta, None),
        (settings.contexts or settings.topics, 1 - settings.beta, settings.gradient),
    )
    models = [
        evidence.model(_topics(evidence, size, gradient, settings), weight, gradient)
        for size, weight, gradient in parts
        if weight
    ]
    return evidence.ranker(*models)


def _topics(evidence: Evidence, size: int, gradient: Gradient | None, settings: Settings) -> Floats:
    network = Network(evidence.relevant, evidence.background, settings.lambda_, settings.gamma)
    counts = evidence.counts(gradient)
    topics, shares = em.first_guess(counts, size, settings.seed)
    step = network.printed_step
    if settings.variant == "working":
        topics, step = network.biased(topics), network.working_step
    for _ in range(settings.iterations):
        topics, shares = step(counts, topics, shares)
    return topics
