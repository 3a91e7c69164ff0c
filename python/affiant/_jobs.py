"""The jobs. Each runs without the GIL, and parses files in child processes."""

import json
import os
from collections.abc import Callable, Iterable
from datetime import date
from typing import Literal

from affiant import _answers, _declarations, _masked, _native, _packs
from affiant._answers import Answer
from affiant._batch import Batch, parted, report
from affiant._declarations import Declarations
from affiant._errors import SettingsError
from affiant._masked import MaskedText
from affiant._packs import Pack
from affiant._settings import Limits, Model, Parser

OnePath = str | os.PathLike[str]
Paths = OnePath | Iterable[OnePath]
Progress = Callable[[int, int], object]
DateOrder = Literal["dmy", "mdy"]
Search = Literal["full", "lexical", "plain"]


def _listed(paths: Paths | None) -> list[str]:
    if paths is None:
        return []
    return [os.fspath(it) for it in ([paths] if isinstance(paths, str | os.PathLike) else paths)]


def _some(paths: Paths) -> list[str]:
    if not (listed := _listed(paths)):
        raise SettingsError("invalid_argument", "no file or folder was given")
    return listed


def extract(
    path: Paths,
    blank: Paths | None = None,
    *,
    profile: OnePath | None = None,
    date_order: DateOrder | None = None,
    dollar: str | None = None,
    model: Model | None = None,
    strict: bool = False,
    jobs: int | None = None,
    limits: Limits | None = None,
    progress: Progress | None = None,
) -> Declarations:
    """Reads the declarations in a file, a folder, or a list of them.

    A form is learned from three or more returns on it, or is known from its `blank`. `profile` is a built-in
    profile's name or a TOML file. `progress` is called with the number of files done, and the number in all.

    If nothing can be read, or if anything can't and `strict` is set, this raises `UnreadableError`. Otherwise a
    file that can't be read gives an `UnreadableWarning`, and is in the result's `unreadable`.
    """
    reading = {
        "blanks": _listed(blank),
        "profile": profile and os.fspath(profile),
        "date_order": date_order,
        "dollar": dollar,
        "jobs": jobs,
    }
    lines = _native.extract(_some(path), reading, model, Parser.within(limits), progress)
    read = parted(lines, _declarations.declaration)
    report(read.unreadable, raises=strict or not read)
    return Declarations(read, read.unreadable)


def pack(
    path: Paths,
    schema: OnePath = "uk-motor",
    *,
    as_of: date | str | None = None,
    date_order: DateOrder | None = None,
    model: Model | None = None,
    strict: bool = False,
    limits: Limits | None = None,
) -> Pack:
    """Merges one pack, given as its folder or its files, into one record.

    `schema` is `uk-motor`, `invoice` or a TOML file. Of two schedules, `as_of` takes the one in force that day.
    """
    when = as_of.strftime("%Y-%m-%d") if isinstance(as_of, date) else as_of
    line = _native.pack(_some(path), os.fspath(schema), when, date_order, model, Parser.within(limits))
    merged = _packs.pack(json.loads(line))
    report(merged.unreadable, raises=strict)
    return merged


class Filings:
    """Some 10-K filings, read once for any number of questions.

    With `search="lexical"` no model is downloaded. With `index=False` nothing of the filings is kept on the disk.
    """

    def __init__(
        self,
        path: Paths,
        *,
        search: Search = "full",
        measures: Paths | None = None,
        index: bool = True,
        index_dir: OnePath | None = None,
        model: Model | None = None,
        strict: bool = False,
        limits: Limits | None = None,
        progress: Progress | None = None,
    ) -> None:
        searching = {"search": search, "measures": _listed(measures), "index": index, "index_dir": index_dir}
        self._filings = _native.Filings(_some(path), searching, model, Parser.within(limits), progress)
        self.unreadable = parted(self._filings.failures, dict).unreadable
        report(self.unreadable, raises=strict or not self._filings.count)

    def ask(self, question: str) -> Answer:
        """An answer with its citations, or an abstention that says what is missing."""
        return _answers.answer(json.loads(self._filings.ask(question)))


def ask(
    question: str, path: Paths, *, search: Search = "full", index: bool = True, model: Model | None = None
) -> Answer:
    """Answers one question about some filings. For several, or for more settings, use `Filings`."""
    return Filings(path, search=search, index=index, model=model).ask(question)


def mask(
    path: Paths,
    *,
    together: bool = False,
    ner_model: OnePath | None = None,
    patterns_only: bool = False,
    strict: bool = False,
    limits: Limits | None = None,
    progress: Progress | None = None,
) -> Batch[MaskedText]:
    """Replaces the personal details in documents with tokens. With `together`, all share one set of tokens.

    The model that finds names is downloaded once. `patterns_only` does without it, and misses most names.
    """
    named = None if ner_model is None else os.fspath(ner_model)
    lines = _native.mask(_some(path), together, named, patterns_only, Parser.within(limits), progress)
    masked = parted(lines, _masked.masked_text)
    report(masked.unreadable, raises=strict or not masked)
    return masked


def read_text(path: OnePath, part: str | None = None, *, limits: Limits | None = None) -> str:
    """The text that the offsets of evidence count in. `part` is the result's own."""
    return _native.text(os.fspath(path), part, Parser.within(limits))


def page_image(
    path: OnePath, page: int = 1, part: str | None = None, *, width: int = 1200, limits: Limits | None = None
) -> bytes:
    """A page of a PDF or a picture, as a PNG file at most `width` pixels across."""
    return _native.page(os.fspath(path), part, page, width, Parser.within(limits))


class Register:
    """A register that `affiant add` or the web app has filled: a folder, or a `postgres://` URL."""

    def __init__(self, location: OnePath = ".affiant/register") -> None:
        self._location = os.fspath(location)

    def declarations(self, period: str | None = None, *, current: bool = False) -> Declarations:
        """The declarations with reviewers' corrections. `current` leaves out those that a later one replaces.

        The result's `unreadable` has the stored files that could not be read, since any may be someone's return.
        """
        lines = _native.records(self._location, "declarations", period, current)
        read = parted(
            lines + _native.records(self._location, "failures", None, False), _declarations.declaration
        )
        report(read.unreadable, raises=False)
        return Declarations(read, read.unreadable)

    def packs(self) -> list[Pack]:
        """The packs with reviewers' corrections."""
        return [_packs.pack(json.loads(it)) for it in _native.records(self._location, "packs", None, False)]
