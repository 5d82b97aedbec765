"""What a run returns: one finding for every document and aspect."""

from dataclasses import dataclass
from typing import Any, Literal, get_args

Status = Literal["found", "unsure", "absent", "unreadable"]
STATUSES: tuple[Status, ...] = get_args(Status)


@dataclass(frozen=True, slots=True)
class Passage:
    """`text` is `document.text[start:end]`. `score` is the chance that it shows the aspect."""

    start: int
    end: int
    text: str
    score: float
    page: int | None = None
    section: str | None = None
    paragraph: str | None = None
    claim: str | None = None
    highlighted: bool = False

    def to_record(self) -> dict[str, Any]:
        record = {"start": self.start, "end": self.end, "text": self.text, "score": self.score}
        for name in ("page", "section", "paragraph", "claim", "highlighted"):
            if value := getattr(self, name):
                record[name] = value
        return record


@dataclass(frozen=True, slots=True)
class Finding:
    """`document` is the id. `nearest` is an absent aspect's best miss; `reason`, what was lost."""

    document: str
    title: str
    aspect: str
    status: Status
    passages: tuple[Passage, ...] = ()
    nearest: Passage | None = None
    reason: str | None = None

    @property
    def score(self) -> float:
        """The best score in the document, returned or not."""
        best = self.passages or ((self.nearest,) if self.nearest else ())
        return max((passage.score for passage in best), default=0.0)

    def to_record(self) -> dict[str, Any]:
        record: dict[str, Any] = {
            "document": self.document,
            "title": self.title,
            "aspect": self.aspect,
            "status": self.status,
            "passages": [passage.to_record() for passage in self.passages],
        }
        if self.nearest:
            record["nearest"] = self.nearest.to_record()
        if self.reason:
            record["reason"] = self.reason
        return record
