"""The default method: wording, meaning, context and place, weighed for each aspect.

    terms, meaning, queries     how alike two sentences are
    given                       what the examples say
    study                       what the collection adds, by learning from its surest finds
    context, place, signals     the evidence about each sentence
    traits, blend               what kind of aspect it is, and so what each signal is worth
    ranker                      the sum

docs/accuracy.md measures each part.
"""

from likethis.methods.default.ranker import Ranker, Settings, fit

__all__ = ["Ranker", "Settings", "fit"]
