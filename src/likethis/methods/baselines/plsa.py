"""PLSA (Hofmann, 1999), ranked as in the 2018 paper with β = 1: no bias and no context model."""

from dataclasses import dataclass

from likethis.index.examples import Examples
from likethis.index.sample import Index
from likethis.methods.settings import setting
from likethis.methods.topics import em
from likethis.methods.topics.evidence import TopicSettings, evidence_of
from likethis.methods.topics.ranking import Ranker as Ranker
from likethis.text.arrays import Floats


@dataclass(frozen=True)
class Settings(TopicSettings):
    topics: int = setting(64, "K, the number of topics.", 1, 200, printed=8)
    iterations: int = setting(50, "Rounds of EM.", 1, 1000)


def fit(index: Index, examples: Examples, settings: Settings) -> Ranker:
    evidence = evidence_of(index, examples, settings)

    def learn() -> Floats:
        counts = evidence.counts()
        topics, shares = em.first_guess(counts, settings.topics, settings.seed)
        for _ in range(settings.iterations):
            topics, shares = em.step(counts, topics, shares)
        return topics

    return evidence.ranker(evidence.model(evidence.once("plsa", learn)))
