"""The units that each have their own mix of topics, and their counts of terms.

Departure from the paper: it fits on whole documents, but an aspect is a part of each. So by default
the paragraph takes the document's place, in the model and in the gradients.
"""

from typing import Literal, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from likethis.index.shard import Shard
from likethis.methods.terms import Cells, Lexicon
from likethis.methods.topics.gradients import Gradient, gradients
from likethis.text.arrays import Ints, owners

Unit = Literal["paragraph", "document"]
_LONGEST_PARAGRAPH = 150  # Words. A longer one is cut, at a sentence.


class Units(NamedTuple):
    """A shard as a topic model sees it."""

    bounds: Ints  # (n_units + 1,) into the sentences
    cells: Cells
    counts: csr_array  # (n_units, n_rows) with one entry a cell: n(d, w), or n'(d, w)


def units_of(shard: Shard, lexicon: Lexicon, unit: Unit, gradient: Gradient | None) -> Units:
    terms, key = lexicon.terms(shard), (lexicon.language, lexicon.stop_words, unit)
    bounds = shard.document_bounds if unit == "document" else _paragraph_bounds(shard)
    words = terms.sentence_bounds[bounds]
    cells = shard.derived(("cells", *key), lambda: terms.cells_in(words))
    values = shard.derived(
        ("counts", *key, gradient),
        lambda: gradients(cells, words, gradient) if gradient else cells.count.astype(np.float64),
    )
    shape = len(bounds) - 1, len(lexicon.stems) + 1
    counts = csr_array((values, lexicon.rows(terms)[cells.stem], cells.bounds), shape)
    return Units(bounds, cells, counts)


def _paragraph_bounds(shard: Shard) -> Ints:
    bounds = shard.paragraph_bounds
    part = (shard.words_before - shard.words_before[bounds[owners(bounds)]]) // _LONGEST_PARAGRAPH
    return np.flatnonzero(np.r_[shard.opens_paragraph | (np.diff(part, prepend=0) > 0), True])
