"""The place where a value is written."""

from dataclasses import dataclass
from typing import Any, TypeVar

from affiant._result import Json, Result, made


@dataclass(frozen=True, kw_only=True)
class Evidence(Result):
    """A stretch of a document's own text: `read_text(file, part)[start:end]` is `quote`."""

    file: str
    quote: str
    start: int
    end: int
    page: int | None
    """From 1, in PDFs and pictures."""
    bbox: tuple[float, float, float, float] | None
    """Left, top, right and bottom, as fractions of the page."""
    locator: str | None
    """The cell or line, in formats that have no pages."""


@dataclass(frozen=True, kw_only=True)
class Caveat(Result):
    """One of a result's `warnings`: something that a person should know about the reading."""

    code: str
    message: str
    evidence: tuple[Evidence, ...]


_Place = TypeVar("_Place", bound=Evidence)


def place(kind: type[_Place], json: Json, **converted: Any) -> _Place:
    return made(kind, json, bbox=json["bbox"] and tuple(json["bbox"]), **converted)


def evidence_of(json: Json) -> tuple[Evidence, ...]:
    return tuple(place(Evidence, it) for it in json["evidence"])


def warnings_of(json: Json) -> tuple[Caveat, ...]:
    return tuple(made(Caveat, it, evidence=evidence_of(it)) for it in json["warnings"])
