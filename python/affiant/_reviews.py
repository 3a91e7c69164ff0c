"""What a register adds to a result."""

from dataclasses import dataclass
from typing import Any, Literal

from affiant._result import Json, Result, made


@dataclass(frozen=True, kw_only=True)
class Review(Result):
    """What a reviewer made of a row or a field."""

    status: Literal["verified", "flagged", "corrected", "added", "removed", "chosen"]
    by: str
    at: str
    note: str | None
    source: str | None
    """Where a correction was learnt, if it is in no document."""
    was: dict[str, Any]
    """The reader's values for the fields that were changed."""


@dataclass(frozen=True, kw_only=True)
class Registered(Result):
    """Where a record stands in its register."""

    id: int
    added_at: str
    person: int | None
    roster_id: str | None
    period: str | None
    superseded_by: int | None
    status: str
    corrected: bool


def review_of(json: Json) -> Review | None:
    return made(Review, json["review"]) if json.get("review") else None


def registration_of(json: Json) -> Registered | None:
    return made(Registered, json["register"]) if "register" in json else None
