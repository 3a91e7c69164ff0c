"""Declarations of interests, and their rows."""

from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Any, Literal

from affiant import _frames, _notebook
from affiant._batch import Batch
from affiant._evidence import Caveat, Evidence, evidence_of, place, warnings_of
from affiant._result import Json, Result, day, decimal, made
from affiant._reviews import Registered, Review, registration_of, review_of


@dataclass(frozen=True, kw_only=True)
class Row(Result):
    """One interest, one nil, or one section's silence. In a notebook it shows itself on its page."""

    section: str
    section_number: str | None
    heading: str | None
    """The printed question."""
    answer: str | None
    """All that the declarant entered for the row."""
    outcome: Literal["EXTRACTED", "AMBIGUOUS", "NIL_DECLARED", "NOT_STATED"]
    reason: str | None
    """Why the row is ambiguous or not stated, such as `blank`."""
    holder: str | None
    held_via: Literal["direct", "family_member"] | None
    entity: str | None
    entity_norm: str | None
    match_key: str | None
    interest_type: str | None
    amount_basis: Literal["exact", "range", "not_stated"]
    amount_cents: int | None
    """In the currency's minor units."""
    amount_low_cents: int | None
    amount_high_cents: int | None
    currency: str | None
    percent: Decimal | None
    change: Literal["addition", "deletion"] | None
    changed_on: date | None
    details: dict[str, str]
    """The row's other columns, by their headings."""
    confidence: float | None
    """The chance that the row is right. In a register, a row that a reviewer added has none."""
    doubts: tuple[str, ...]
    evidence: tuple[Evidence, ...]
    review: Review | None
    _origin: _notebook.Origin = field(repr=False, compare=False)

    def _outcome(self) -> str:
        return f"{self.outcome} ({self.reason})" if self.reason else self.outcome

    def _repr_html_(self) -> str:
        said = ", ".join(filter(None, (self._outcome(), self.entity, self.holder)))
        notes = (said, *(f"Doubt: {it}" for it in self.doubts))
        return _notebook.shown(self.heading or self.section, notes, self._origin, self.evidence)


@dataclass(frozen=True, kw_only=True)
class Form(Result):
    """The form that a declaration was made on."""

    id: str
    known_from: Literal["profile", "blank", "round", "file"]
    title: str | None
    questions: int


@dataclass(frozen=True, kw_only=True)
class About(Result):
    """The declarant's other particulars, and the period that the form covers."""

    reference: str | None
    email: str | None
    role: str | None
    unit: str | None
    period_start: date | None
    period_end: date | None


@dataclass(frozen=True, kw_only=True)
class Declaration(Result):
    """One person's declaration."""

    source: str
    part: str | None
    """Which part of the file this is, where the file holds several."""
    sha256: str
    profile: str
    form: Form | None
    language: str | None
    reader: Literal["rules", "model", "hybrid"]
    declarant: str | None
    declared_on: date | None
    about: About
    about_evidence: dict[str, tuple[Evidence, ...]] = field(repr=False)
    warnings: tuple[Caveat, ...]
    rows: tuple[Row, ...] = field(repr=False)
    past: tuple[Row, ...] = field(repr=False)
    """The interests that are said to have ended."""
    register: Registered | None

    def _repr_html_(self) -> str:
        caption = " · ".join(str(it) for it in (self.declarant, self.declared_on, self.source) if it)
        rows = (
            (it.heading or it.section, it._outcome(), it.entity or it.answer, it.holder, "; ".join(it.doubts))
            for it in self.rows
        )
        return _notebook.table(caption, ("Section", "Outcome", "Entity or answer", "Holder", "Doubts"), rows)


def declaration(json: Json) -> Declaration:
    origin, about = _notebook.Origin(Path.cwd(), json["part"]), json["about"]

    def row(it: Json) -> Row:
        return made(
            Row,
            it,
            percent=decimal(it.get("percent")),
            changed_on=day(it.get("changed_on")),
            details=dict(it["details"]),
            doubts=tuple(it["doubts"]),
            evidence=evidence_of(it),
            review=review_of(it),
            _origin=origin,
        )

    return made(
        Declaration,
        json,
        form=json["form"] and made(Form, json["form"]),
        declared_on=day(json["declared_on"]),
        about=made(
            About, about, period_start=day(about["period_start"]), period_end=day(about["period_end"])
        ),
        about_evidence={
            name: tuple(place(Evidence, it) for it in places)
            for name, places in json["about_evidence"].items()
        },
        warnings=warnings_of(json),
        rows=tuple(map(row, json["rows"])),
        past=tuple(map(row, json["past"])),
        register=registration_of(json),
    )


_HEAD = {"source": str, "part": str, "declarant": str, "declared_on": date}
_ABOUT = {"reference": str, "email": str, "role": str, "unit": str, "period_start": date, "period_end": date}
_ROW = {
    **dict.fromkeys(("section", "section_number", "heading", "answer", "outcome", "reason", "holder"), str),
    **dict.fromkeys(("held_via", "entity", "entity_norm", "match_key", "interest_type", "amount_basis"), str),
    **dict.fromkeys(("amount_cents", "amount_low_cents", "amount_high_cents"), int),
    "currency": str,
    "change": str,
    "changed_on": date,
    "confidence": float,
}
_DERIVED = {
    "percent": float,
    "details": str,
    "doubts": str,
    "warnings": str,
    "quote": str,
    "page": int,
    "locator": str,
    "review": str,
    "record": int,
    "period": str,
    "superseded_by": int,
}
_COLUMNS: _frames.Columns = {**_HEAD, **_ABOUT, **_ROW, **_DERIVED}


def _flat(whole: Declaration, row: Row) -> dict[str, Any]:
    first, stored = row.evidence[0] if row.evidence else None, whole.register
    return {
        **{name: getattr(whole, name) for name in _HEAD},
        **{name: getattr(whole.about, name) for name in _ABOUT},
        **{name: getattr(row, name) for name in _ROW},
        "percent": None if row.percent is None else float(row.percent),
        "details": "; ".join(f"{heading}: {text}" for heading, text in row.details.items()) or None,
        "doubts": "; ".join(row.doubts) or None,
        "warnings": "; ".join(it.code for it in whole.warnings) or None,
        "quote": " … ".join(it.quote for it in row.evidence) or None,
        "page": first and first.page,
        "locator": first and first.locator,
        "review": row.review and row.review.status,
        "record": stored and stored.id,
        "period": stored and stored.period,
        "superseded_by": stored and stored.superseded_by,
    }


class Declarations(Batch[Declaration]):
    """A list of declarations, which can also be had as one flat table."""

    def rows(self) -> list[dict[str, Any]]:
        """Every row, with its declaration's particulars. No value is nested."""
        return [_flat(whole, row) for whole in self for row in whole.rows]

    def to_pandas(self) -> Any:
        """Those rows as a `pandas.DataFrame`."""
        return _frames.to_pandas(_COLUMNS, self.rows())

    def to_polars(self) -> Any:
        """Those rows as a `polars.DataFrame`."""
        return _frames.to_polars(_COLUMNS, self.rows())
