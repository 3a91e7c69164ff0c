"""Answers to questions about company filings."""

from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import Literal

from affiant import _notebook
from affiant._evidence import Caveat, Evidence, place, warnings_of
from affiant._result import Json, Result, decimal, made


@dataclass(frozen=True, kw_only=True)
class Citation(Evidence):
    """Evidence from a filing."""

    company: str
    fiscal_year: int
    form: str
    item: str | None
    printed_page: str | None
    label: str | None
    """For a figure in a table, its row's label."""


@dataclass(frozen=True, kw_only=True)
class Passage(Citation):
    """A piece of evidence that a search gave, with a score from 0 to 1."""

    score: float
    terms: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Figure(Result):
    """One figure of an answer, in whole units."""

    company: str
    fiscal_year: int
    label: str
    value: Decimal
    unit: str


@dataclass(frozen=True, kw_only=True)
class Answer(Result):
    """An answer with its citations, or an abstention with its reason."""

    question: str
    status: Literal["answered", "abstained"]
    answer: str | None
    value: Decimal | None
    """In whole units, if the answer is one figure."""
    unit: str | None
    steps: tuple[str, ...]
    reason: str | None
    reason_code: str | None
    figures: tuple[Figure, ...] = field(repr=False)
    confidence: float | None
    warnings: tuple[Caveat, ...]
    citations: tuple[Citation, ...] = field(repr=False)
    passages: tuple[Passage, ...] = field(repr=False)
    _origin: _notebook.Origin = field(repr=False, compare=False)

    def _repr_html_(self) -> str:
        notes = (
            self.answer or f"No answer: {self.reason}",
            *self.steps,
            *(it.message for it in self.warnings),
        )
        return _notebook.shown(self.question, notes, self._origin, self.citations)


def answer(json: Json) -> Answer:
    return made(
        Answer,
        json,
        value=decimal(json["value"]),
        steps=tuple(json["steps"]),
        figures=tuple(made(Figure, it, value=Decimal(it["value"])) for it in json["figures"]),
        warnings=warnings_of(json),
        citations=tuple(place(Citation, it) for it in json["citations"]),
        passages=tuple(place(Passage, it, terms=tuple(it["terms"])) for it in json["passages"]),
        _origin=_notebook.Origin(Path.cwd()),
    )
