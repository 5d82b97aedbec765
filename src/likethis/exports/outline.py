"""The findings as a document to read from top to bottom, for Word and Markdown to lay out."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from likethis.core.findings import STATUSES, Finding
from likethis.exports.phrases import citation, counted, shortened
from likethis.exports.record import inputs_of, settings_of
from likethis.exports.results import Results, places_of

_MOST_WORDINGS = 10
_LONGEST_TYPICAL = 400
_LONGEST_TABLE = 500  # More absent documents than this are only named.
_NAMES_A_PARAGRAPH = 200


class Heading(NamedTuple):
    level: int  # 0 is the title.
    text: str


class Paragraph(NamedTuple):
    lead: str  # Shown in bold.
    text: str


class Quote(NamedTuple):
    text: str
    caption: str
    aspect: int


class Table(NamedTuple):
    headers: Sequence[str]
    widths: Sequence[int]  # In hundredths of the page.
    rows: Sequence[Sequence[str | int]]


Part = Heading | Paragraph | Quote | Table


def outline(results: Results) -> Iterator[Part]:
    yield Heading(0, results.title)
    yield Table(
        ["Aspect", *map(str.capitalize, STATUSES), "Documents"],
        [27, 13, 13, 13, 17, 17],
        [[aspect, *own.values(), sum(own.values())] for aspect, own in results.counts.items()],
    )
    for number, aspect in enumerate(results.aspects):
        yield Heading(1, aspect[:1].upper() + aspect[1:])
        if results.cue_words[aspect]:
            yield Paragraph("Cue words:", ", ".join(results.cue_words[aspect]))
        yield from _themes(results, aspect)
        yield from _passages(results, aspect, number)
        yield from _without_passages(results.of_aspect(aspect))
    yield from _record(results)


def _themes(results: Results, aspect: str) -> Iterator[Part]:
    if (themes := results.themes[aspect]) and themes[0].keywords:
        yield Heading(2, "Themes")
        yield Table(
            ["Theme", "Documents", "Typical quote"],
            [27, 15, 58],
            [
                [
                    theme.name,
                    theme.documents,
                    f"“{shortened(passage.text, _LONGEST_TYPICAL)}” ({document})",
                ]
                for theme in themes
                for document, passage in [theme.quote]
            ],
        )
    if wordings := results.wordings(aspect)[:_MOST_WORDINGS]:
        yield Heading(2, "Commonest wordings")
        yield Table(
            ["Wording", "Documents", "Words that vary"],
            [62, 15, 23],
            [[wording.text, wording.documents, ", ".join(wording.varies)] for wording in wordings],
        )


def _passages(results: Results, aspect: str, number: int) -> Iterator[Part]:
    findings = [finding for finding in results.of_aspect(aspect) if finding.passages]
    if findings:
        yield Heading(2, f"Passages in {counted(len(findings), 'document')}")
    for finding in findings:
        yield Heading(3, _name(finding) + (" – unsure" if finding.status == "unsure" else ""))
        if finding.reason:
            yield Paragraph("Not read in full:", finding.reason)
        for passage, place in zip(finding.passages, places_of(finding), strict=True):
            why = results.why[place]
            example = results.example_number[aspect].get(why.example)
            reasons = [
                f"score {passage.score:.2f}",
                why.terms and f"words that counted: {', '.join(why.terms[:8])}",
                example and f"most like example {example}",
            ]
            notes = [citation(passage), *(["your highlight"] if passage.highlighted else reasons)]
            yield Quote(passage.text, " · ".join(str(note) for note in notes if note), number)


def _without_passages(findings: Sequence[Finding]) -> Iterator[Part]:
    if absent := [finding for finding in findings if finding.status == "absent"]:
        yield Heading(2, f"Absent from {counted(len(absent), 'document')}")
    if len(absent) > _LONGEST_TABLE:
        for at in range(0, len(absent), _NAMES_A_PARAGRAPH):
            yield Paragraph("", "; ".join(f.document for f in absent[at : at + _NAMES_A_PARAGRAPH]))
    elif absent:
        misses = [
            [_name(f), f"“{shortened(f.nearest.text, 200)}”" if f.nearest else f.reason or ""]
            for f in absent
        ]
        yield Table(["Document", "Nearest miss"], [40, 60], misses)
    if unreadable := [finding for finding in findings if finding.status == "unreadable"]:
        yield Heading(2, f"{counted(len(unreadable), 'document')} could not be read")
        rows = [[finding.document, finding.reason or ""] for finding in unreadable]
        yield Table(["Document", "Reason"], [35, 65], rows)


def _record(results: Results) -> Iterator[Part]:
    yield Heading(1, "How this was made")
    yield Table(["Item", "Value"], [27, 73], settings_of(results))
    for number, aspect in enumerate(results.learned.aspects):
        yield Heading(2, f"Examples of {aspect.name}")
        for kind, texts in (("example", aspect.like), ("counter-example", aspect.unlike)):
            yield from (Quote(text, f"{kind} {n}", number) for n, text in enumerate(texts, 1))
    yield Heading(2, "Inputs")
    yield Table(["File", "Documents", "SHA-256"], [42, 15, 43], inputs_of(results))


def _name(finding: Finding) -> str:
    title = shortened(finding.title, 150)
    return (
        f"{title} ({finding.document})"
        if title and finding.title != finding.document
        else finding.document
    )
