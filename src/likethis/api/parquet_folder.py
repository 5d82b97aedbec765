"""Findings as a folder of Parquet files, each written where its part was scored.

Parts gather in a hidden subfolder, so an earlier result stays whole until the new one is. Each is
named by its inputs and model, which is all that resuming needs.
"""

import re
import secrets
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import fsspec
import pyarrow
from pyarrow.parquet import ParquetFile, ParquetWriter

from likethis.core.errors import Error, UsageError
from likethis.core.findings import Status
from likethis.core.progress import track
from likethis.core.threads import in_order
from likethis.exports.parquet import SCHEMA, table_of
from likethis.run.parts import Part
from likethis.run.plans import Plan
from likethis.run.runners import Runner
from likethis.run.scoring import Job, say_reused

Tally = Counter[tuple[str, Status]]  # Documents, by aspect and status.

_OUR_PARTS = re.compile(r"part-\d{6,}-[0-9a-f]{32}\.parquet")
_FINDING = ["document", "aspect", "status"]


class ParquetFolder:
    """A folder here, or at any URL that fsspec can write."""

    def __init__(self, url: str) -> None:
        self._url = url
        try:
            self._files, root = fsspec.url_to_fs(url)
        except (ValueError, ImportError) as error:
            raise UsageError(f"{url} cannot be written: {error}") from error
        self._root = root.rstrip("/")
        self._staging = f"{self._root}/_unfinished"

    def check(self, sources: Iterable[str]) -> None:
        """Refuse the folder before the work starts."""
        for source in sources:
            theirs = fsspec.core.strip_protocol(source).rstrip("/") + "/"
            if theirs.startswith(self._root + "/") or (self._root + "/").startswith(theirs):
                raise UsageError(
                    f"The output folder {self._url} overlaps the input {source}.",
                    hint="Name a folder apart from the inputs.",
                )
        with self._writing():
            self._files.makedirs(self._staging, exist_ok=True)
            self._files.pipe_file(f"{self._staging}/begun", b"")

    def write(self, job: Job, plan: Plan, runner: Runner) -> Tally:
        shared = runner.share(job)

        def finish(part: Part) -> tuple[str, bool, Tally]:
            name = f"part-{part.number:06}-{job.key_of(part)}.parquet"
            return name, *runner.call(self._finish, shared, part, name)

        names, reused, tally = set(), 0, Tally()
        finished = in_order(finish, plan.parts, runner.width)
        for name, was_there, own in track(finished, "Scoring", plan.n_parts):
            names.add(name)
            reused += was_there
            tally += own
        self._publish(names)
        say_reused(reused, len(names))
        return tally

    def _finish(self, job: Job, part: Part, name: str) -> tuple[bool, Tally]:
        staged = f"{self._staging}/{name}"
        for path in (staged, f"{self._root}/{name}"):
            with suppress(OSError, pyarrow.ArrowException):
                return True, self._tally_of(path)
            with suppress(OSError):
                self._files.rm_file(path)  # If it is there, it is damaged.
        draft = f"{self._staging}/.{secrets.token_hex(6)}.draft"
        with self._writing():
            with (
                self._files.open(draft, "wb") as file,
                ParquetWriter(file, SCHEMA, compression="zstd", write_page_checksum=True) as writer,
            ):
                for batch in job.batches(part):
                    writer.write_table(table_of(*batch))
            self._files.mv(draft, staged)
            return False, self._tally_of(staged)

    def _tally_of(self, path: str) -> Tally:
        tally = Tally()
        with self._files.open(path, "rb") as file:
            table = ParquetFile(file, page_checksum_verification=True)
            for group in range(table.num_row_groups):
                rows: Any = table.read_row_group(group).group_by(_FINDING).aggregate([])
                pairs = zip(rows["aspect"].to_pylist(), rows["status"].to_pylist(), strict=True)
                tally.update(pairs)
        return tally

    def _publish(self, names: set[str]) -> None:
        success = f"{self._root}/_SUCCESS"
        with self._writing():
            self._files.invalidate_cache()
            staged, earlier = self._parts_in(self._staging), self._parts_in(self._root)
            if not names <= staged | earlier:
                raise Error(
                    f"What the workers wrote to {self._url} cannot be seen here.",
                    hint="Mount that folder at the same path on every machine, or give a URL.",
                )
            with suppress(FileNotFoundError):
                self._files.rm_file(success)
            for name in earlier - names:
                self._files.rm_file(f"{self._root}/{name}")
            for name in staged & names:
                self._files.mv(f"{self._staging}/{name}", f"{self._root}/{name}")
            self._files.pipe_file(success, b"")
            self._files.rm(self._staging, recursive=True)

    def _parts_in(self, folder: str) -> set[str]:
        names = (path.rpartition("/")[2] for path in self._files.ls(folder, detail=False))
        return set(filter(_OUR_PARTS.fullmatch, names))

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise Error(
                f"The folder {self._url} could not be written: {error.strerror or error}.",
                hint="Free some space, or name a folder that this machine and all workers share.",
            ) from error
