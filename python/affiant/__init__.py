"""Reads declarations of interests into rows that someone can check.

    >>> import affiant
    >>> returns = affiant.extract("examples/round")
    >>> [row.section for row in returns[3].rows if row.outcome == "NOT_STATED"]
    ['other_employment', 'gifts_and_hospitality']

Every value points to where it is written, and an unanswered section is never a nil. It all runs offline.
"""

from affiant._answers import Answer, Citation, Figure, Passage
from affiant._batch import Batch
from affiant._declarations import About, Declaration, Declarations, Form, Row
from affiant._errors import (
    AffiantError,
    ModelError,
    RegisterError,
    SettingsError,
    UnreadableError,
    UnreadableWarning,
)
from affiant._evidence import Caveat, Evidence
from affiant._jobs import Filings, Register, ask, extract, mask, pack, page_image, read_text
from affiant._masked import MaskedSpan, MaskedText
from affiant._native import VERSION
from affiant._packs import Conflict, Field, Pack, PackDocument, Stated
from affiant._reviews import Registered, Review
from affiant._settings import Limits, Model

__version__ = VERSION

__all__ = [
    "About",
    "AffiantError",
    "Answer",
    "Batch",
    "Caveat",
    "Citation",
    "Conflict",
    "Declaration",
    "Declarations",
    "Evidence",
    "Field",
    "Figure",
    "Filings",
    "Form",
    "Limits",
    "MaskedSpan",
    "MaskedText",
    "Model",
    "ModelError",
    "Pack",
    "PackDocument",
    "Passage",
    "Register",
    "RegisterError",
    "Registered",
    "Review",
    "Row",
    "SettingsError",
    "Stated",
    "UnreadableError",
    "UnreadableWarning",
    "ask",
    "extract",
    "mask",
    "pack",
    "page_image",
    "read_text",
]
