"""Survey a collection and divide it into parts, whether it is read here or by workers."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from xxhash import xxh3_128

from likethis.core.documents import Document
from likethis.core.progress import track
from likethis.core.threads import in_order
from likethis.index.cutting import cut
from likethis.index.sample import Sample
from likethis.index.stored import digest_of
from likethis.readers.sources import Reading, distinct_id
from likethis.run.parts import FilePart, HeldPart, Part, changed_input
from likethis.run.runners import Runner
from likethis.run.survey import Survey, Wanted

_LARGEST_GROUP = 16_000_000  # Bytes of the files that a worker reads in one call.
_FEWEST_GROUPS = 32
_HEAVY_SHARE = 1 / 8  # A file with more of the collection would keep all other workers waiting.
_LIGHT_FILE = 2_000_000

log = logging.getLogger(__name__)


@dataclass
class Census:
    """The number of documents, what was lost of them, and their metadata's keys in order."""

    documents: int = 0
    losses: list[str] = field(default_factory=list)
    columns: dict[str, None] = field(default_factory=dict)

    def add(self, document: Document) -> None:
        self.documents += 1
        if document.lost:
            self.losses.append(document.lost)
        self.columns |= dict.fromkeys(document.metadata)

    def merge(self, later: "Census") -> None:
        self.documents += later.documents
        self.losses += later.losses
        self.columns |= later.columns


@dataclass
class Plan:
    """`parts` can be gone through any number of times."""

    parts: Iterable[Part]
    n_parts: int = 0
    census: Census = field(default_factory=Census)


@dataclass(frozen=True)
class _HeldParts:
    documents: Iterable[Document]
    cached: bool
    census: Census

    def __iter__(self) -> Iterator[Part]:
        unseen = self.census.documents
        for number, documents in enumerate(cut(self.documents)):
            unseen -= len(documents)
            yield HeldPart(number, documents, self.cached)
        if unseen:
            raise changed_input("An input")


def plan_here(documents: Iterable[Document], wanted: Wanted, cached: bool) -> tuple[Plan, Survey]:
    """This process reads the documents, now and again for scoring."""
    census, survey = Census(), Survey()
    plan = Plan(_HeldParts(documents, cached, census), census=census)
    for batch in track(cut(documents), "Sampling"):
        plan.n_parts += 1
        for document in batch:
            census.add(document)
            survey.add(document, wanted)
    return plan, survey


def can_spread(reading: Reading) -> bool:
    """Whether workers can share out the reading, which they do by whole files."""
    if not reading.is_of_files:
        return False
    heaviest = max(reading.files, key=reading.sizes.__getitem__)
    if reading.sizes[heaviest] > max(_LIGHT_FILE, _HEAVY_SHARE * sum(reading.sizes.values())):
        log.info("%s is too much for one worker, so the inputs are read here.", heaviest)
        return False
    return True


def plan_on_workers(reading: Reading, wanted: Wanted, runner: Runner) -> tuple[Plan, Survey]:
    parts = [
        FilePart(number, files, reading.options, str(Path.cwd()))
        for number, files in enumerate(_groups(reading))
    ]
    plan, survey, renamed = _survey_parts(parts, wanted, runner)
    # Ids decide the sample, and only now is it known which of them were taken twice.
    if any(renamed):
        parts = [replace(part, renamed=own) for part, own in zip(parts, renamed, strict=True)]
        plan, survey, _ = _survey_parts(parts, wanted, runner)
    return plan, survey


def _groups(reading: Reading) -> Iterator[list[str]]:
    """They do not depend on the workers, so a run can resume on other ones."""
    target = min(_LARGEST_GROUP, sum(reading.sizes.values()) / _FEWEST_GROUPS)
    group: list[str] = []
    size = 0
    for file in reading.files:
        group.append(file)
        size += reading.sizes[file]
        if size >= target:
            yield group
            group, size = [], 0
    if group:
        yield group


@dataclass
class _Report:
    part: FilePart
    survey: Survey
    ids: list[str] = field(default_factory=list)
    census: Census = field(default_factory=Census)


def _survey_parts(
    parts: Sequence[FilePart], wanted: Wanted, runner: Runner
) -> tuple[Plan, Survey, list[dict[int, str]]]:
    """Also gives, for each part, the ids that must change to be distinct."""
    surveyed: list[Part] = []
    plan, survey, renamed = Plan(surveyed, len(parts)), Survey(), []
    seen: set[str] = set()
    shared = runner.share(wanted)

    def report_on(part: FilePart) -> _Report:
        return runner.call(_survey_part, part, shared, survey.sample.ceiling)

    for report in track(in_order(report_on, parts, runner.width), "Sampling", len(parts)):
        surveyed.append(report.part)
        survey.merge(report.survey, wanted)
        plan.census.merge(report.census)
        ids = (distinct_id(id_, seen) for id_ in report.ids)
        renamed.append({place: id_ for place, id_ in enumerate(ids) if id_ != report.ids[place]})
    return plan, survey, renamed


def _survey_part(part: FilePart, wanted: Wanted, ceiling: int) -> _Report:
    report, digest = _Report(part, Survey(Sample(ceiling))), xxh3_128()
    for document in part.read():
        report.survey.add(document, wanted)
        report.ids.append(document.id)
        report.census.add(document)
        digest.update(digest_of(document))
    return replace(report, part=replace(part, digest=digest.hexdigest()))
