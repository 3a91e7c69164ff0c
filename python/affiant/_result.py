"""What every result has: the JSON that it was made from."""

from copy import deepcopy
from dataclasses import dataclass, field, fields
from datetime import date
from decimal import Decimal
from typing import Any, TypeVar

Json = dict[str, Any]
_Made = TypeVar("_Made", bound="Result")


@dataclass(frozen=True, kw_only=True)
class Result:
    _json: Json = field(repr=False, compare=False)

    def to_dict(self) -> Json:
        """The JSON that the command prints for this."""
        return deepcopy(self._json)


def made(kind: type[_Made], json: Json, **converted: Any) -> _Made:
    """A result whose fields are the JSON's, except for those that are given."""
    values: Json = {it.name: json.get(it.name) for it in fields(kind)}
    return kind(**values | converted | {"_json": json})


def day(text: str | None) -> date | None:
    return None if text is None else date.fromisoformat(text)


def decimal(text: str | None) -> Decimal | None:
    return None if text is None else Decimal(text)
