from collections.abc import Callable
from typing import Any, TypeAlias, final

__all__ = ["VERSION", "Filings", "command", "extract", "mask", "pack", "page", "records", "text"]

_Progress: TypeAlias = Callable[[int, int], object] | None

VERSION: str

def extract(
    paths: list[str], reading: dict[str, Any], model: object, parser: object, progress: _Progress
) -> list[str]: ...
def pack(
    paths: list[str], schema: str, as_of: str | None, date_order: str | None, model: object, parser: object
) -> str: ...
def mask(
    paths: list[str],
    together: bool,
    ner_model: str | None,
    patterns_only: bool,
    parser: object,
    progress: _Progress,
) -> list[str]: ...
def text(path: str, part: str | None, parser: object) -> str: ...
def page(path: str, part: str | None, page: int, width: int, parser: object) -> bytes: ...
def records(location: str, kind: str, period: str | None, current: bool) -> list[str]: ...
def command(arguments: list[str], program: str, before: list[str]) -> int: ...

@final
class Filings:
    def __new__(
        cls, paths: list[str], searching: dict[str, Any], model: object, parser: object, progress: _Progress
    ) -> Filings: ...
    @property
    def count(self) -> int: ...
    @property
    def failures(self) -> list[str]: ...
    def ask(self, question: str) -> str: ...
