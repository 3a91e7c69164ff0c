"""The settings that several jobs share."""

import sys
from dataclasses import KW_ONLY, dataclass, field
from datetime import timedelta
from pathlib import Path

from affiant import _native
from affiant._errors import SettingsError


@dataclass(frozen=True)
class Model:
    """A language model at an OpenAI-compatible endpoint. What is left as `None` has the command's default."""

    base_url: str
    name: str
    _: KW_ONLY
    key: str | None = field(default=None, repr=False)
    """The default is the variable `AFFIANT_API_KEY`."""
    hybrid: bool = False
    """Ask the model only about what the built-in reader is unsure of."""
    mask: bool = True
    """Hide personal details from the endpoint."""
    ner_model: str | None = None
    """The local model that finds names: a Hugging Face name, or a folder."""
    patterns_only: bool = False
    """Mask without that model, which misses most names in running text."""
    max_tokens: int | None = None
    reasoning_effort: str | None = None
    timeout: float | None = None
    """In seconds."""
    retries: int | None = None
    concurrency: int | None = None
    cache: bool = True
    """Keep replies in affiant's cache folder, so that none is paid for twice."""


@dataclass(frozen=True)
class Limits:
    """What parsing one file may cost. A file that needs more is unreadable, with the code `limit_exceeded`."""

    seconds: float = 600
    mebibytes: int = 4096

    def __post_init__(self) -> None:
        if self.seconds <= 0 or self.mebibytes < 16:
            raise SettingsError("invalid_argument", "the limits are more than 0 seconds, and 16 MiB or more")


@dataclass(frozen=True)
class Parser:
    """How a child that parses files is started."""

    program: str
    arguments: list[str]
    time_limit: timedelta
    memory_limit: int

    @classmethod
    def within(cls, limits: Limits | None = None) -> "Parser":
        limits = limits or Limits()
        # With -I, no file that came with the documents in the working folder can be imported.
        arguments = ["-I", "-S", str(Path(__file__).with_name("_child.py")), _native.__file__]
        return cls(sys.executable, arguments, timedelta(seconds=limits.seconds), limits.mebibytes)
