"""One record from the documents of a pack."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from affiant import _notebook
from affiant._errors import AffiantError, error_for
from affiant._evidence import Caveat, Evidence, evidence_of, warnings_of
from affiant._result import Json, Result, made
from affiant._reviews import Registered, Review, registration_of, review_of


@dataclass(frozen=True, kw_only=True)
class Field(Result):
    """What a pack says of one field. In a notebook it shows itself on its page."""

    path: str
    outcome: Literal["EXTRACTED", "NIL_DECLARED", "NOT_STATED"]
    reason: str | None
    value: Any
    doubts: tuple[str, ...]
    evidence: tuple[Evidence, ...]
    review: Review | None
    _origin: _notebook.Origin = field(repr=False, compare=False)

    def _said(self) -> str:
        return f"NOT_STATED ({self.reason})" if self.outcome == "NOT_STATED" else str(self.value)

    def _repr_html_(self) -> str:
        notes = (self._said(), *(f"Doubt: {it}" for it in self.doubts))
        return _notebook.shown(self.path, notes, self._origin, self.evidence)


@dataclass(frozen=True, kw_only=True)
class Stated(Result):
    """A value as one document states it."""

    value: Any
    file: str
    type: str
    evidence: tuple[Evidence, ...]


@dataclass(frozen=True, kw_only=True)
class Conflict(Result):
    """A field on which documents disagree. The winner's value comes first."""

    field: str
    winner: str | None
    values: tuple[Stated, ...]


@dataclass(frozen=True, kw_only=True)
class PackDocument(Result):
    """One document of a pack, with its error if it could not be read."""

    file: str
    part: str | None
    sha256: str | None
    type: str
    pages: tuple[int, int] | None
    error: AffiantError | None = field(compare=False)


@dataclass(frozen=True, kw_only=True)
class Pack(Result):
    """One record from several documents."""

    source: str
    schema: str
    documents: tuple[PackDocument, ...] = field(repr=False)
    conflicts: tuple[Conflict, ...]
    warnings: tuple[Caveat, ...]
    fields: dict[str, Field] = field(repr=False)
    """Each field by its path, such as `vehicle_details.vrm`."""
    record: dict[str, Any]
    """The values alone, nested by their paths."""
    register: Registered | None

    @property
    def unreadable(self) -> list[AffiantError]:
        """The error of each document that could not be read."""
        return [it.error for it in self.documents if it.error]

    def _repr_html_(self) -> str:
        disputed = {it.field: " / ".join(str(one.value) for one in it.values) for it in self.conflicts}
        rows = ((path, it._said(), disputed.get(path)) for path, it in self.fields.items())
        return _notebook.table(self.source, ("Field", "Value", "Conflict"), rows)


def _document(json: Json) -> PackDocument:
    error = json["error"] and error_for(
        json["error"]["code"], json["error"]["message"], json["file"], json["part"]
    )
    return made(PackDocument, json, pages=json["pages"] and tuple(json["pages"]), error=error)


def _conflict(json: Json) -> Conflict:
    return made(
        Conflict, json, values=tuple(made(Stated, it, evidence=evidence_of(it)) for it in json["values"])
    )


def pack(json: Json) -> Pack:
    origin = _notebook.Origin(Path.cwd())

    def one(path: str, it: Json) -> Field:
        doubts, evidence = tuple(it["doubts"]), evidence_of(it)
        return made(
            Field, it, path=path, doubts=doubts, evidence=evidence, review=review_of(it), _origin=origin
        )

    return made(
        Pack,
        json,
        documents=tuple(map(_document, json["documents"])),
        conflicts=tuple(map(_conflict, json["conflicts"])),
        warnings=warnings_of(json),
        fields={path: one(path, it) for path, it in json["fields"].items()},
        register=registration_of(json),
    )
