"""The results for several files, with the files that gave none."""

import json
import warnings
from collections.abc import Callable, Iterable
from typing import TypeVar

from affiant._errors import AffiantError, UnreadableWarning, error_for
from affiant._result import Json

_Item = TypeVar("_Item")


class Batch(list[_Item]):
    """A list of results. `unreadable` has the error of each file that gave none."""

    def __init__(self, results: Iterable[_Item] = (), unreadable: Iterable[AffiantError] = ()) -> None:
        super().__init__(results)
        self.unreadable = list(unreadable)


def parted(lines: Iterable[str], make: Callable[[Json], _Item]) -> Batch[_Item]:
    """Parts results from the error lines among them."""
    batch = Batch[_Item]()
    for line in map(json.loads, lines):
        if error := line.get("error"):
            batch.unreadable.append(error_for(error["code"], error["message"], line["source"], line["part"]))
        else:
            batch.append(make(line))
    return batch


def report(unreadable: list[AffiantError], *, raises: bool) -> None:
    """Raises the first error, or else warns the caller's caller of them all."""
    if unreadable and raises:
        raise unreadable[0]
    if unreadable:
        shown = "".join(f"\n  {error}" for error in unreadable[:5])
        message = f"{len(unreadable)} could not be read; `.unreadable` lists them:{shown}"
        warnings.warn(message, UnreadableWarning, stacklevel=3)
