"""Score parts in order, keeping each one's findings until the whole run has ended."""

import logging
import marshal
from collections.abc import Generator, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, fields
from functools import cached_property
from operator import attrgetter
from typing import Any, NamedTuple

from likethis.core import cache
from likethis.core.findings import Finding, Passage
from likethis.core.progress import track
from likethis.core.threads import in_order
from likethis.index.packing import pack
from likethis.run.learning import Learned
from likethis.run.parts import Part
from likethis.run.plans import Plan
from likethis.run.runners import Runner
from likethis.selection.select import Amount

_UNFINISHED = "unfinished"
_row_of = attrgetter(*(field.name for field in fields(Passage)))

log = logging.getLogger(__name__)


class Batch(NamedTuple):
    """Some documents' findings, and their metadata by id."""

    findings: list[Finding]
    metadata: dict[str, Mapping[str, Any]]


@dataclass(frozen=True, eq=False)
class Job:
    learned: Learned
    amount: Amount

    def key_of(self, part: Part) -> str:
        """Names the part's findings by all that they depend on."""
        return cache.key_of(self._digest, part.digest)

    def batches(self, part: Part) -> Iterator[Batch]:
        for shard in part.shards():
            metadata = {d.id: d.metadata for d in shard.documents if d.metadata}
            yield Batch(list(self.learned.find(shard, self.amount)), metadata)

    @cached_property
    def _digest(self) -> str:
        return cache.key_of(repr(self.amount), *pack(self.learned))


@contextmanager
def scoring(job: Job, plan: Plan, runner: Runner, cached: bool) -> Iterator[Iterator[Batch]]:
    """The batches in order. They are kept for resuming until the block ends without a failure."""
    shared = runner.share(job)
    keys: list[str] = []

    def finish(part: Part) -> tuple[str, bool, list[Batch]]:
        key = job.key_of(part)
        if content := cache.load(_UNFINISHED, key):
            return key, True, _loads(content)
        batches = runner.call(_score_part, shared, part)
        if cached:
            with suppress(ValueError):  # Metadata of other types than files give.
                cache.store(_UNFINISHED, key, _dumps(batches))
        return key, False, batches

    def in_turn() -> Generator[Batch, None, None]:
        reused = 0
        finished = in_order(finish, plan.parts, runner.width)
        for key, was_kept, batches in track(finished, "Scoring", plan.n_parts):
            keys.append(key)
            reused += was_kept
            yield from batches
        say_reused(reused, len(keys))

    with closing(in_turn()) as ordered:
        yield ordered
    for key in keys:
        cache.discard(_UNFINISHED, key)


def say_reused(reused: int, total: int) -> None:
    if reused:
        log.info("Resumed: an earlier run had finished %d of the %d shards.", reused, total)


def _score_part(job: Job, part: Part) -> list[Batch]:
    return list(job.batches(part))


def _dumps(batches: list[Batch]) -> bytes:
    def row(f: Finding) -> Any:
        passages, nearest = list(map(_row_of, f.passages)), f.nearest and _row_of(f.nearest)
        return f.document, f.title, f.aspect, f.status, passages, nearest, f.reason

    return marshal.dumps([(list(map(row, batch.findings)), batch.metadata) for batch in batches])


def _loads(content: memoryview) -> list[Batch]:
    def finding(row: Any) -> Finding:
        document, title, aspect, status, passages, nearest, reason = row
        found = tuple(Passage(*passage) for passage in passages)
        return Finding(
            document, title, aspect, status, found, nearest and Passage(*nearest), reason
        )

    return [Batch(list(map(finding, rows)), metadata) for rows, metadata in marshal.loads(content)]
