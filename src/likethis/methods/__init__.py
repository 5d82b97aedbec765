"""The one interface of methods, and their table.

A method is a module with three names:

    Settings    a frozen dataclass; its fields, with their defaults, are what `--set` accepts
    Ranker      a frozen dataclass of arrays, JSON values and such dataclasses, with `score`
    fit(index, examples, settings) -> Ranker

A line in METHODS lists it for users and enrols it in the contract tests.
"""

from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Any, Protocol

from likethis.core.errors import unknown_choice

if TYPE_CHECKING:
    from collections.abc import Mapping

    from likethis.index.examples import Examples
    from likethis.index.sample import Index
    from likethis.index.shard import Shard
    from likethis.text.arrays import Floats


class Ranker(Protocol):
    def score(self, shard: "Shard") -> "Floats":
        """One finite number a sentence, which depends only on this ranker and its document."""


@dataclass(frozen=True)
class Entry:
    module: str
    summary: str


METHODS = {
    "default": Entry("default", "Wording, meaning, context and place, weighed for each aspect."),
    "semantic-graph": Entry(
        "graph.semantic", "HMM word weights, ranked on a graph (Liang and Liu, 2011)."
    ),
    "hybrid-topic": Entry(
        "topics.hybrid", "Topic and context models biased to the examples (Liang et al., 2018)."
    ),
    "lead": Entry("baselines.lead", "A document's first words."),
    "random": Entry("baselines.chance", "Sentences in a random order."),
    "tfidf": Entry("baselines.tfidf", "The cosine of tf-idf vectors to the examples."),
    "bm25": Entry("baselines.bm25", "BM25 over sentences, with the examples as the query."),
    "lda": Entry("baselines.lda", "The LDA topic that is closest to the examples."),
    "plsa": Entry("baselines.plsa", "The PLSA topic that is closest to the examples."),
    "cosine-graph": Entry("baselines.cosine_graph", "A document's most central sentences."),
    "passage-hmm": Entry("baselines.passage_hmm", "One passage a document, found by an HMM."),
    "embedding": Entry("baselines.embedding", "The transformer on every sentence. Slow."),
}


@dataclass(frozen=True)
class Method:
    name: str
    settings: Any

    def fit(self, index: "Index", examples: "Examples") -> Ranker:
        ranker: Ranker = module_of(self.name).fit(index, examples, self.settings)
        return ranker


def module_of(name: str) -> Any:
    if name not in METHODS:
        raise unknown_choice("method", name, METHODS)
    return import_module(f"likethis.methods.{METHODS[name].module}")


def make_method(name: str, settings: "Mapping[str, object] | None" = None) -> Method:
    from likethis.methods.settings import parse_settings

    return Method(name, parse_settings(name, module_of(name).Settings, settings or {}))
