"""What the report's script is given.

Text arrives already cut into pieces, since JavaScript counts characters otherwise than Python.
Documents, findings and passages are arrays, because their keys would double a large report.
"""

from collections import Counter
from itertools import pairwise
from typing import Any

from likethis.core.documents import Document
from likethis.core.findings import Finding, Passage
from likethis.exports.colours import STATUS_COLOURS
from likethis.exports.phrases import as_text, citation, shortened
from likethis.exports.record import inputs_of, settings_of
from likethis.exports.results import Results

_CONTEXT = 140  # Characters on each side of a passage.
_MOST_CHOICES = 30  # A column with more values than this gets no filter.
_MOST_WORDINGS = 20
_LONGEST_VALUE = 200


def data_of(results: Results) -> dict[str, Any]:
    values = [
        [shortened(as_text(document.metadata.get(key)), _LONGEST_VALUE) for key in results.columns]
        for document, _ in results.by_document
    ]
    return {
        "statuses": {status: colour._asdict() for status, colour in STATUS_COLOURS.items()},
        "aspects": [_aspect(results, number) for number in range(len(results.aspects))],
        "columns": [
            {"name": str(name), "choices": _choices(Counter(row[at] for row in values))}
            for at, name in enumerate(results.columns)
        ],
        "documents": [
            [document.id, document.title, own, [_finding(results, document, f) for f in findings]]
            for (document, findings), own in zip(results.by_document, values, strict=True)
        ],
        "settings": settings_of(results),
        "inputs": list(map(tuple, inputs_of(results))),
    }


def _choices(counts: Counter[str]) -> list[str]:
    is_useful = 1 < len(counts) <= _MOST_CHOICES and 2 * len(counts) <= counts.total()
    return [value for value in counts if value] if is_useful else []


def _aspect(results: Results, number: int) -> dict[str, Any]:
    aspect = results.learned.aspects[number]
    return {
        "name": aspect.name,
        **results.colours[aspect.name]._asdict(),
        "like": aspect.like,
        "unlike": aspect.unlike,
        "cues": results.cue_words[aspect.name],
        "themes": [
            {
                "name": theme.name,
                "keywords": theme.keywords,
                "quote": shortened(theme.quote.passage.text, 300),
            }
            for theme in results.themes[aspect.name]
        ],
        "wordings": [
            {
                "text": wording.text,
                "varies": wording.varies,
                "documents": list(dict.fromkeys(member.document for member in wording.members)),
            }
            for wording in results.wordings(aspect.name)[:_MOST_WORDINGS]
        ],
    }


def _finding(results: Results, document: Document, finding: Finding) -> list[Any]:
    """Status, score, reason, and passages; that of an absent aspect is its nearest miss."""
    passages, miss = finding.passages, finding.nearest
    shown = [["", "", [miss.text], citation(miss), miss.score]] if miss else []
    # Context stops at a heading, and halfway to the next passage, so that none is shown twice.
    cuts = [(earlier.end + later.start) // 2 for earlier, later in pairwise(passages)]
    walls = pairwise([0, *cuts, len(document.text)])
    headings = [block for block in document.blocks if block.kind == "heading"] if passages else []
    for passage, (first, last) in zip(passages, walls, strict=False):
        first = max([first, *(block.end for block in headings if block.end <= passage.start)])
        last = min([last, *(block.start for block in headings if block.start >= passage.end)])
        context = _context(document.text, passage, first, last, cuts)
        shown.append([*context, *_passage(results, document, finding, passage)])
    return [finding.status, finding.score, finding.reason, shown]


def _context(text: str, passage: Passage, first: int, last: int, cuts: list[int]) -> list[str]:
    start, end = max(first, passage.start - _CONTEXT), min(last, passage.end + _CONTEXT)
    before, after = text[start : passage.start], text[passage.end : end]
    if before.strip() and (start > first or start in cuts):
        before = "…\u00a0" + before.split(maxsplit=1)[-1]
    if after.strip() and (end < last or end in cuts):
        after = after.rsplit(maxsplit=1)[0] + "\u00a0…"
    return [before.lstrip(), after.rstrip()]


def _passage(results: Results, document: Document, finding: Finding, passage: Passage) -> list[Any]:
    """Pieces (every second one counted), citation, score, start, end, own, example and theme."""
    place = finding.aspect, finding.document, passage.start
    why = results.why[place]
    edges = [passage.start, *(min(e, passage.end) for word in why.words for e in word), passage.end]
    return [
        [document.text[start:end] for start, end in pairwise(edges)],
        citation(passage),
        passage.score,
        round(passage.start / len(document.text), 4),
        round(passage.end / len(document.text), 4),
        passage.highlighted,
        results.example_number[finding.aspect].get(why.example),
        results.theme_number[place],
    ]
