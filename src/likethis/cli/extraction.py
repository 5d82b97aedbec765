"""Carry out `likethis extract`: in memory, or as a stream if it is large or has a cluster."""

import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass
from itertools import chain
from pathlib import Path
from typing import Literal

from likethis.api.collection import Collection
from likethis.api.findings import Findings
from likethis.api.lessons import gather_beside
from likethis.api.model import Model
from likethis.api.stream import Counts, Stream, check_streamed, is_folder
from likethis.cli.listing import show_listing
from likethis.cli.summary import say_counts, say_reading
from likethis.cli.terminal import printable, say
from likethis.core.documents import Document
from likethis.core.errors import UsageError
from likethis.core.files import check_writable
from likethis.core.findings import Finding
from likethis.exports import check_highlight_folder, check_not_input, check_output, is_streamable
from likethis.exports.jsonl import write_jsonl
from likethis.exports.phrases import counted
from likethis.index.sample import fits_in_sample
from likethis.methods import Method
from likethis.readers.sources import Reading
from likethis.run.runners import runner_at
from likethis.selection.select import Amount

Teacher = Callable[[Collection | Stream], Model]


@dataclass(frozen=True)
class Teaching:
    """Where the model comes from: examples, a model file or a workspace."""

    like: dict[str | None, list[Path]]
    unlike: dict[str | None, list[Path]]
    method: Method
    model_file: Path | None
    workspace: Path | None

    @property
    def files(self) -> list[str]:
        given = chain(*self.like.values(), *self.unlike.values(), [self.model_file, self.workspace])
        return [str(path) for path in given if path]


@dataclass(frozen=True)
class Outputs:
    files: Sequence[str]
    shown: Literal["text", "jsonl", "themes"] | None  # On standard output.
    highlight: Path | None
    model_file: Path | None

    @property
    def need_all_findings(self) -> bool:
        streamed = all(is_folder(name) or is_streamable(Path(name)) for name in self.files)
        return not streamed or self.shown == "themes" or self.highlight is not None

    @property
    def are_a_folder(self) -> bool:
        return any(map(is_folder, self.files))

    def check(self, inputs: Sequence[str], sources: Sequence[str]) -> None:
        if self.are_a_folder:
            check_streamed(self.files, [*sources, *inputs], bool(self.shown or self.highlight))
        else:
            for name in self.files:
                check_output(Path(name), inputs)
        if self.highlight:
            check_highlight_folder(self.highlight, inputs)
        if self.model_file:
            check_writable(self.model_file)
            check_not_input(self.model_file, inputs)
            if self.model_file.resolve() in {Path(name).resolve() for name in self.files}:
                raise UsageError(
                    f"{self.model_file} is named for both the model and the findings.",
                    hint="Give each its own file.",
                )

    def show(self, findings: Iterable[Finding]) -> None:
        if self.shown == "jsonl":
            write_jsonl(findings, sys.stdout.buffer)
        elif self.shown == "text":
            show_listing(findings)

    def write(self, findings: Findings) -> None:
        for name in self.files:
            findings.save(name)
        if self.highlight:
            copies = counted(len(findings.highlight(self.highlight)), "highlighted file")
            say(f"Wrote {copies} in {self.highlight}.")
        if self.shown == "themes":
            sys.stdout.buffer.write(printable(findings.themes_text()).encode("utf-8", "replace"))
        self.show(findings)


def run(
    reading: Reading | None,
    teaching: Teaching,
    amount: Amount,
    outputs: Outputs,
    encoder: str | None,
    cluster: str | None,
) -> bool:
    """Says whether some text could not be read."""
    given, teach = _prepare(reading, teaching, encoder)

    def model_of(documents: Collection | Stream) -> Model:
        model = teach(documents)
        if outputs.model_file:
            model.save(outputs.model_file)
        return model

    streams = cluster is not None or outputs.are_a_folder
    with closing(runner_at(cluster)) as runner:
        source = given
        if isinstance(given, Reading) and outputs.need_all_findings:
            source = Collection.of_reading(given, given, encoder)
        elif isinstance(given, Reading) and not streams and (few := _if_few(given)) is not None:
            source = Collection.of_reading(given, few, encoder)

        if isinstance(source, Collection) and source.fits_in_sample and not streams:
            model = model_of(source)
            outputs.write(findings := model.extract(source, **asdict(amount)))
            counts, total = findings.counts(), len(source)
            losses = [document.lost for document in source if document.lost]
        else:
            stream = Stream(source, encoder=encoder, runner=runner)
            model = model_of(stream)
            counts = _write_stream(stream, model, amount, outputs)
            losses, total = stream.plan.census.losses, stream.plan.census.documents

    say_reading(total, losses, source.passed_over)
    say_counts(model.learned.aspects, counts)
    for path in filter(None, [*outputs.files, outputs.model_file]):
        say(f"Wrote {path}.")
    return bool(losses)


def _prepare(
    reading: Reading | None, teaching: Teaching, encoder: str | None
) -> tuple[Reading | Collection, Teacher]:
    """Opens the examples or the model first, so that a fault in them costs no reading."""
    if teaching.workspace:
        from likethis.api.workspace import Workspace

        workspace = Workspace(teaching.workspace, encoder=encoder)
        method, settings = teaching.method.name, asdict(teaching.method.settings)

        def taught(documents: Collection | Stream) -> Model:
            if isinstance(documents, Stream):
                copies = documents.copies_of(workspace.collection)
                documents = Collection(copies) if copies else workspace.collection
            return workspace.learn(documents, method=method, settings=settings)

        return reading or workspace.collection, taught
    assert reading is not None
    if teaching.model_file:
        model = Model.load(teaching.model_file)
        return reading, lambda _: model
    lessons = gather_beside(reading, teaching.like, teaching.unlike)
    return reading, lambda documents: documents.learn_lessons(lessons, teaching.method)


def _if_few(reading: Reading) -> list[Document] | None:
    documents, characters = [], 0
    for document in reading:
        documents.append(document)
        characters += len(document.text)
        if not fits_in_sample(len(documents), characters):
            return None
    return documents


def _write_stream(stream: Stream, model: Model, amount: Amount, outputs: Outputs) -> Counts:
    if isinstance(stream.source, Collection) and outputs.need_all_findings:
        found = list(stream.extract(model, **asdict(amount)))
        outputs.write(findings := Findings(found, stream.source, model, amount))
        return findings.counts()
    show = outputs.show if outputs.shown else None
    return stream.save(model, *outputs.files, **asdict(amount), show=show)
