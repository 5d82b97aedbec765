"""The findings of one run."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, overload

from likethis.core.errors import UsageError
from likethis.core.findings import Finding, Status
from likethis.exports import need_tables, save
from likethis.exports.display import findings_html, themes_text
from likethis.exports.results import Results, places_of
from likethis.selection.select import Amount

if TYPE_CHECKING:
    from likethis.api.collection import Collection
    from likethis.api.model import Model
    from likethis.explain.themes import Theme
    from likethis.explain.why import Why


class Findings(Sequence[Finding]):
    """One finding for every document and aspect: by document, and within it by aspect."""

    def __init__(
        self, findings: Sequence[Finding], collection: "Collection", model: "Model", amount: Amount
    ) -> None:
        self._findings = list(findings)
        self.collection = collection
        self.model = model
        self.amount = amount
        self._results = Results(self._findings, collection, model.learned, amount, model.files)

    def counts(self) -> dict[str, dict[Status, int]]:
        """For each aspect, the number of documents of each status."""
        return {aspect: dict(own) for aspect, own in self._results.counts.items()}

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the format that the extension names. A failure leaves an earlier file whole."""
        save(self._results, Path(path).expanduser())

    def highlight(self, folder: str | os.PathLike[str]) -> list[Path]:
        """Write a highlighted copy of each PDF and Word file that has passages, and list them."""
        from likethis.exports.highlights import write_folder

        return write_folder(self._results, Path(folder).expanduser())

    def why(self, finding: Finding) -> list["Why"]:
        """For each of a finding's passages, the words that counted and the nearest example."""
        return [self._results.why[place] for place in places_of(finding)]

    def cue_words(self) -> dict[str, list[str]]:
        """For each aspect, the words that speak most for it."""
        return {aspect: list(words) for aspect, words in self._results.cue_words.items()}

    def themes(self, most: int | None = None) -> dict[str, list["Theme"]]:
        """For each aspect, its passages in themes, largest first. `most` limits their number."""
        if most is None:
            return {aspect: list(themes) for aspect, themes in self._results.themes.items()}
        if not isinstance(most, int) or most < 1:
            raise UsageError(f"most cannot be {most!r}.", hint="Give a whole number from 1.")
        return self._results.themes_up_to(most)

    def themes_text(self) -> str:
        """The themes as a listing to print."""
        return themes_text(self._results)

    def to_arrow(self, *, explain: bool = False) -> Any:
        """A pyarrow Table: a row a passage, and one for a finding that has none.

        The source's own columns come last. `explain` adds `theme`, `words` and `example`.
        """
        need_tables("pyarrow", "A table of findings")
        from likethis.exports.parquet import wide_table

        return wide_table(self._results, explain)

    def to_pandas(self, *, explain: bool = False) -> Any:
        """`to_arrow` as a pandas DataFrame. Whole numbers stay whole beside missing values."""
        need_tables("pandas", "A DataFrame of findings")
        import pandas

        nullable = {"int64": pandas.Int64Dtype(), "bool": pandas.BooleanDtype()}
        return self.to_arrow(explain=explain).to_pandas(types_mapper=lambda t: nullable.get(str(t)))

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

    def _repr_html_(self) -> str:
        return findings_html(self._results)
