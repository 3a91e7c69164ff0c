"""Shows evidence in its document, as HTML that loads nothing."""

from base64 import b64encode
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape
from itertools import groupby
from pathlib import Path

from affiant import _native
from affiant._errors import AffiantError
from affiant._evidence import Evidence
from affiant._settings import Parser

_PAGE_WIDTH = 1100
_CONTEXT = 300
_YELLOW = "rgba(255,200,0,.35)"


@dataclass(frozen=True)
class Origin:
    """What is needed besides a piece of evidence to find its document again."""

    folder: Path
    """The working folder when it was read."""
    part: str | None = None


def _on_page(path: str, part: str | None, page: int, places: Sequence[Evidence]) -> str:
    picture = b64encode(_native.page(path, part, page, _PAGE_WIDTH, Parser.within())).decode()
    boxes = "".join(
        f'<div style="position:absolute;left:{left:.2%};top:{top:.2%};width:{right - left:.2%};'
        f'height:{bottom - top:.2%};background:{_YELLOW};outline:2px solid #b45309"></div>'
        for left, top, right, bottom in (it.bbox for it in places if it.bbox)
    )
    return (
        '<div style="position:relative;max-width:720px;outline:1px solid #999">'
        f'<img alt="Page {page}" style="display:block;width:100%;margin:0" '
        f'src="data:image/png;base64,{picture}">{boxes}</div>'
    )


def _in_text(text: str, places: Sequence[Evidence]) -> str:
    ordered = sorted(places, key=lambda it: it.start)
    at, shown = text.rfind("\n", 0, max(ordered[0].start - _CONTEXT, 0)) + 1, []
    at = max(at, ordered[0].start - 2 * _CONTEXT)
    for it in ordered:
        before, quote = text[at : max(it.start, at)], text[max(it.start, at) : it.end]
        if len(before) > 3 * _CONTEXT:
            before = f"{before[:_CONTEXT]}\n…\n{before[-_CONTEXT:]}"
        shown.append(f'{escape(before)}<mark style="background:{_YELLOW}">{escape(quote)}</mark>')
        at = max(at, it.end)
    return f'<pre style="white-space:pre-wrap">{"".join(shown)}{escape(text[at : at + _CONTEXT])}</pre>'


def _in_document(origin: Origin, places: Sequence[Evidence]) -> str:
    """The places, which are on one page of one file. Only their quotes are shown if that has moved or changed."""
    first = places[0]
    path = str(origin.folder / first.file)
    where = f"page {first.page}" if first.page else first.locator
    caption = f"<p><small>{escape(', '.join(filter(None, (first.file, origin.part, where))))}</small></p>"
    try:
        # A name such as "-" or that of a pipe would wait for input.
        text = _native.text(path, origin.part, Parser.within()) if Path(path).is_file() else ""
        if all(text[it.start : it.end] == it.quote for it in places):
            page = first.page
            return caption + (_on_page(path, origin.part, page, places) if page else _in_text(text, places))
    except AffiantError:
        pass
    quotes = "".join(f"<blockquote>{escape(it.quote)}</blockquote>" for it in places)
    return f"{caption}{quotes}<p><small>The file is not at hand as it was read.</small></p>"


def shown(title: str, notes: Iterable[str], origin: Origin, evidence: Iterable[Evidence]) -> str:
    pages = groupby(evidence, key=lambda it: (it.file, it.page))
    remarks = "".join(f"<br>{escape(note)}" for note in notes)
    documents = "".join(_in_document(origin, list(places)) for _, places in pages)
    return f"<div><p><b>{escape(title)}</b>{remarks}</p>{documents}</div>"


def table(caption: str, headings: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    def line(tag: str, cells: Iterable[object]) -> str:
        texts = ("" if it is None else escape(str(it)) for it in cells)
        return "<tr>" + "".join(f'<{tag} style="text-align:left">{it}</{tag}>' for it in texts) + "</tr>"

    body = "".join(line("td", row) for row in rows)
    return f"<p><b>{escape(caption)}</b></p><table>{line('th', headings)}{body}</table>"
