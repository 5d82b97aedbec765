"""The findings of one run."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, overload

from likethis.core.findings import STATUSES, Finding, Status
from likethis.exports import save
from likethis.selection.select import Amount

if TYPE_CHECKING:
    from likethis.api.collection import Collection
    from likethis.api.model import Model


class Findings(Sequence[Finding]):
    """One finding for every document and aspect: by document, and within it by aspect."""

    def __init__(
        self, findings: Sequence[Finding], collection: "Collection", model: "Model", amount: Amount
    ) -> None:
        self._findings = list(findings)
        self.collection = collection
        self.model = model
        self.amount = amount

    def counts(self) -> dict[str, dict[Status, int]]:
        """For each aspect, the number of documents of each status."""
        counted = Counter((finding.aspect, finding.status) for finding in self)
        return {
            aspect: {status: counted[aspect, status] for status in STATUSES}
            for aspect in self.model.aspects
        }

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the format that the extension names. A failure leaves an earlier file whole."""
        save(self, Path(path))

    @overload
    def __getitem__(self, place: int) -> Finding: ...
    @overload
    def __getitem__(self, place: slice) -> list[Finding]: ...
    def __getitem__(self, place: int | slice) -> Finding | list[Finding]:
        return self._findings[place]

    def __iter__(self) -> Iterator[Finding]:
        return iter(self._findings)

    def __len__(self) -> int:
        return len(self._findings)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Findings) and self._findings == other._findings

    def __repr__(self) -> str:
        return f"<Findings {self.counts()}>"
