"""What affiant raises."""


class AffiantError(Exception):
    """Any failure. `code` is the one that the command prints, and `message` names the cause and what to do."""

    def __init__(self, code: str, message: str, source: str | None = None, part: str | None = None) -> None:
        super().__init__(code, message, source, part)
        self.code = code
        self.message = message
        self.source = source
        self.part = part

    def __str__(self) -> str:
        part = f" ({self.part})" if self.part else ""
        return self.message if self.source is None else f"{self.source}{part}: {self.message}"


class UnreadableError(AffiantError):
    """A file, or a part of one, could not be read."""


class SettingsError(AffiantError, ValueError):
    """An argument is wrong, or so is the profile, schema or file of measures that it names."""


class ModelError(AffiantError):
    """A language model or the masking model could not be used."""


class RegisterError(AffiantError):
    """A register could not be opened or read."""


class UnreadableWarning(UserWarning):
    """Some of several files could not be read, and the others were."""


def error_for(code: str, message: str, source: str | None = None, part: str | None = None) -> AffiantError:
    if code.startswith("invalid_"):
        return SettingsError(code, message, source, part)
    if code.startswith("model_") or code in ("endpoint", "masking_unavailable"):
        return ModelError(code, message, source, part)
    return UnreadableError(code, message, source, part)
