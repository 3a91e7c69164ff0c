"""Documents with their personal details replaced by tokens."""

from dataclasses import dataclass, field

from affiant._result import Json, Result, made


@dataclass(frozen=True, kw_only=True)
class MaskedSpan(Result):
    """One personal detail. Its offsets count in the text that `read_text` gives."""

    start: int
    end: int
    kind: str
    token: str


@dataclass(frozen=True, kw_only=True)
class MaskedText(Result):
    """One document as a language model would be sent it."""

    source: str
    part: str | None
    text: str
    spans: tuple[MaskedSpan, ...] = field(repr=False)


def masked_text(json: Json) -> MaskedText:
    return made(MaskedText, json, spans=tuple(made(MaskedSpan, it) for it in json["spans"]))
