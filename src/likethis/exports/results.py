"""All that is known about one run. What takes work is made when first asked for, and kept."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from likethis.core.documents import Document
from likethis.core.examples import UNNAMED_ASPECT
from likethis.core.findings import STATUSES, Finding, Status
from likethis.exports.colours import Colour, colours_of
from likethis.exports.phrases import counted, listed
from likethis.exports.rows import Metadata

if TYPE_CHECKING:
    from likethis.api.collection import Collection
    from likethis.explain.themes import Theme, Wording
    from likethis.explain.why import Explainer, Why
    from likethis.index.sample import Index
    from likethis.run.learning import Learned
    from likethis.selection.select import Amount

Place = tuple[str, str, int]  # A passage's aspect, document and start.


@dataclass(frozen=True, eq=False)
class Results:
    findings: Sequence[Finding]
    collection: "Collection"
    learned: "Learned"
    amount: "Amount"
    learned_from: Sequence[str]  # Files of examples, or the model's own.

    @cached_property
    def aspects(self) -> list[str]:
        return [aspect.name for aspect in self.learned.aspects]

    @cached_property
    def colours(self) -> dict[str, Colour]:
        return colours_of(self.aspects)

    @cached_property
    def title(self) -> str:
        names = listed(self.aspects) if len(self.aspects) < 5 else f"{len(self.aspects)} aspects"
        names = "passages like the examples" if names == UNNAMED_ASPECT else names.replace("_", " ")
        return f"{names[:1].upper()}{names[1:]} in {counted(len(self.by_document), 'document')}"

    @cached_property
    def by_document(self) -> list[tuple[Document, Sequence[Finding]]]:
        step = len(self.aspects)
        return [
            (self.collection[self.findings[at].document], self.findings[at : at + step])
            for at in range(0, len(self.findings), step)
        ]

    def of_aspect(self, aspect: str) -> Sequence[Finding]:
        return self.findings[self.aspects.index(aspect) :: len(self.aspects)]

    @cached_property
    def counts(self) -> dict[str, dict[Status, int]]:
        tally = Counter((finding.aspect, finding.status) for finding in self.findings)
        return {a: {status: tally[a, status] for status in STATUSES} for a in self.aspects}

    @cached_property
    def inputs(self) -> set[str]:
        """The files that no output may replace."""
        sources = {document.source for document in self.collection.documents}
        return {*self.collection.files, *sources, *self.learned_from} - {"", "-"}

    @cached_property
    def metadata(self) -> Metadata:
        return {document.id: document.metadata for document in self.collection.documents}

    @cached_property
    def columns(self) -> list[str]:
        """The source's own, in the order that they are first met."""
        return list(dict.fromkeys(key for own in self.metadata.values() for key in own))

    @cached_property
    def cue_words(self) -> dict[str, list[str]]:
        return {name: explainer.cue_words() for name, explainer in self._explainers.items()}

    @cached_property
    def themes(self) -> dict[str, list["Theme"]]:
        return self.themes_up_to(None)

    def themes_up_to(self, most: int | None) -> dict[str, list["Theme"]]:
        from likethis.explain.themes import themes_of

        return {name: themes_of(self.of_aspect(name), self._index, most) for name in self.aspects}

    @cached_property
    def theme_number(self) -> dict[Place, int]:
        """Where each passage's theme stands among its aspect's."""
        return {
            (aspect, member.document, member.passage.start): number
            for aspect, themes in self.themes.items()
            for number, theme in enumerate(themes)
            for member in theme.members
        }

    def theme_name(self, place: Place) -> str:
        return self.themes[place[0]][self.theme_number[place]].name

    def wordings(self, aspect: str) -> list["Wording"]:
        """Those that several documents share, commonest first."""
        shared = [wording for theme in self.themes[aspect] for wording in theme.wordings]
        return sorted(shared, key=lambda wording: -wording.documents)

    @cached_property
    def example_number(self) -> dict[str, Mapping[str | None, int]]:
        """For each aspect, its examples' numbers from 1, by their text."""
        return {a.name: {e: n for n, e in enumerate(a.like, 1)} for a in self.learned.aspects}

    @cached_property
    def why(self) -> dict[Place, "Why"]:
        reasons: dict[Place, Why] = {}
        for aspect, explainer in self._explainers.items():
            findings = self.of_aspect(aspect)
            places = (place for finding in findings for place in places_of(finding))
            passages = [passage for finding in findings for passage in finding.passages]
            reasons.update(zip(places, explainer.why(passages), strict=True))
        return reasons

    @cached_property
    def _explainers(self) -> dict[str, "Explainer"]:
        from likethis.explain.why import Explainer

        return {aspect.name: Explainer(aspect, self._index) for aspect in self.learned.aspects}

    @cached_property
    def _index(self) -> "Index":
        """A model that was learned without an encoder is explained without one."""
        from likethis.index.encoder import encoder_named

        index = self.collection.index
        return index if encoder_named(self.learned.encoder) else replace(index, encoder=None)


def places_of(finding: Finding) -> Iterator[Place]:
    return ((finding.aspect, finding.document, passage.start) for passage in finding.passages)
