"""A collection that is never held whole: on this machine, or on a Dask cluster."""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path
from typing import Any, Self

from likethis.api.collection import Collection
from likethis.api.learning import Teachable
from likethis.api.model import Model
from likethis.api.sources import Several, may_cache, no_documents, open_reading
from likethis.core.documents import Document
from likethis.core.errors import UsageError
from likethis.core.examples import Lesson
from likethis.core.findings import STATUSES, Finding, Status
from likethis.exports import check_output, is_streamable, need_tables, open_batches
from likethis.index.cutting import shard_number
from likethis.index.encoder import DEFAULT_ENCODER, encoder_named
from likethis.index.sample import Index
from likethis.methods import Method
from likethis.readers.sources import Reading
from likethis.run.learning import Learned
from likethis.run.plans import Plan, can_spread, plan_here, plan_on_workers
from likethis.run.runners import Here, Runner, runner_at
from likethis.run.scoring import Batch, Job, scoring
from likethis.run.survey import Survey, Wanted
from likethis.selection.scale import BALANCED
from likethis.selection.select import Amount

Counts = dict[str, dict[Status, int]]


class Stream(Teachable):
    """Gives the findings that a `Collection` of the same sources gives, shard by shard.

    A run that is interrupted resumes when it is repeated.
    """

    def __init__(
        self,
        source: Reading | Collection,
        *,
        encoder: str | os.PathLike[str] | None = None,
        runner: Runner | None = None,
    ) -> None:
        self.source, self.options = source, source.options
        self.encoder = os.fspath(encoder or getattr(source, "encoder", DEFAULT_ENCODER))
        self._cached = may_cache(source.options)
        self._runner = runner or Here()
        self._plan: Plan | None = None

    @classmethod
    def read(
        cls,
        *sources: Any,
        cluster: str | None = None,
        encoder: str | os.PathLike[str] | None = None,
        column: str | None = None,
        password: Several = (),
        sections: Several = (),
        skip_sections: Several = (),
    ) -> Self:
        """Takes what `Collection.read` takes, but only lists the files for now.

        `cluster` is a Dask scheduler's address, or "local"; a `with` block ends the connection.
        """
        reading = open_reading(sources, column, password, sections, skip_sections)
        return cls(reading, encoder=encoder, runner=runner_at(cluster))

    def copies_of(self, documents: Iterable[Document]) -> list[Document]:
        """Its own documents that have the text of one of these."""
        self._plan, survey = self._survey(Wanted({"": Lesson(complete=list(documents))}))
        return survey.relevant

    def extract(
        self, model: Model, *, words: int | None = None, recall: float = BALANCED
    ) -> Iterator[Finding]:
        """The findings, in order, as they are made."""
        with self._scoring(_job_of(model, words, recall)) as batches:
            for batch in batches:
                yield from batch.findings

    def save(
        self,
        model: Model,
        *outputs: str | os.PathLike[str],
        words: int | None = None,
        recall: float = BALANCED,
        show: Callable[[list[Finding]], object] | None = None,
    ) -> Counts:
        """Write as the findings are made, and count the documents of each aspect and status.

        An output is a JSON Lines, CSV or Parquet file, or else one folder or URL that ends in a
        slash, for partitioned Parquet. `show` is given each shard's findings.
        """
        job = _job_of(model, words, recall)
        names = [os.fspath(output) for output in outputs]
        check_streamed(names, [*self.source.files, *model.files], show is not None)
        if names and is_folder(names[0]):
            from likethis.api.parquet_folder import ParquetFolder

            tally = ParquetFolder(names[0]).write(job, self.plan, self._runner)
        else:
            tally = Counter()
            with ExitStack() as opened:
                batches = opened.enter_context(self._scoring(job))
                columns = list(self.plan.census.columns)
                writers = [opened.enter_context(open_batches(Path(n), columns)) for n in names]
                for batch in batches:
                    tally.update((finding.aspect, finding.status) for finding in batch.findings)
                    for write in writers:
                        write(*batch)
                    if show:
                        show(batch.findings)
        return {name: {own: tally[name, own] for own in STATUSES} for name in model.aspects}

    @property
    def plan(self) -> Plan:
        """How many documents there are, and what was lost of them. It may take a pass to know."""
        self._plan = self._plan or self._survey(Wanted({}))[0]
        return self._plan

    def close(self) -> None:
        self._runner.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()

    def _fit(self, lessons: Mapping[str, Lesson], method: Method) -> Learned:
        self._plan, survey = self._survey(Wanted(lessons))
        sample = shard_number(0, survey.sample.documents(), self._cached)
        return survey.learn(Index(sample, encoder_named(self.encoder)), lessons, method)

    def _scoring(self, job: Job) -> AbstractContextManager[Iterator[Batch]]:
        return scoring(job, self.plan, self._runner, self._cached)

    def _survey(self, wanted: Wanted) -> tuple[Plan, Survey]:
        has_workers = not isinstance(self._runner, Here)
        if has_workers and isinstance(self.source, Reading) and can_spread(self.source):
            plan, survey = plan_on_workers(self.source, wanted, self._runner)
        else:
            plan, survey = plan_here(self.source, wanted, self._cached)
        if not plan.census.documents and isinstance(self.source, Reading):
            raise no_documents(self.source)
        return plan, survey


def _job_of(model: Model, words: int | None, recall: float) -> Job:
    if not isinstance(model, Model):
        raise UsageError(
            f"A stream applies a Model, not a {type(model).__name__}.",
            hint="Make one with stream.learn(like), or with Model.load(path).",
        )
    return Job(model.learned, Amount(words, recall))


def is_folder(output: str) -> bool:
    return output.endswith(("/", os.sep))


def check_streamed(outputs: Sequence[str], inputs: Sequence[str], shown: bool) -> None:
    """Refuse outputs that cannot be written shard by shard, before the work starts."""
    for output in outputs:
        if is_folder(output):
            need_tables("pyarrow", "Writing Parquet")
            from likethis.api.parquet_folder import ParquetFolder

            if len(outputs) > 1 or shown:
                raise UsageError(
                    f"The folder {output} cannot be written together with other outputs.",
                    hint="Give it alone, or give a .parquet file in its place.",
                )
            ParquetFolder(output).check(inputs)
            continue
        check_output(Path(output), inputs)
        if not is_streamable(Path(output)):
            raise UsageError(
                f"{output} cannot be written shard by shard.",
                hint="Write .jsonl, .csv or .parquet, or use a Collection.",
            )
