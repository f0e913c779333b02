"""Why an action was refused, in the one shape that pages and API both send."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal, Self

from extraction.fields import FIELDS


@dataclass(frozen=True)
class Problem:
    """What is wrong with one typed value. An ambiguous one lists what it could mean."""

    code: Literal["invalid", "ambiguous", "required"]
    message: str
    readings: tuple[str, ...] = ()


def problems_to_json(problems: Mapping[str, Problem]) -> dict[str, Any]:
    return {path: asdict(problem) for path, problem in problems.items()}


class ReviewError(Exception):
    code: str
    status: int

    def __init__(self, message: str, **details: Any) -> None:
        super().__init__(message)
        self.message = message
        self.details = details

    def to_json(self) -> dict[str, Any]:
        return {"error": {"code": self.code, "message": self.message}, **self.details}


class InvalidError(ReviewError):
    code, status = "invalid", 400

    def __init__(self, message: str, problems: Mapping[str, Problem] | None = None) -> None:
        super().__init__(message, errors=problems_to_json(problems or {}))

    @classmethod
    def of(cls, problems: Mapping[str, Problem]) -> Self:
        path, first = next(iter(problems.items()))
        return cls(f"{FIELDS[path].caption if path in FIELDS else path}: {first.message}", problems)


class NotAllowedError(ReviewError):
    code, status = "not_allowed", 403


class GoneError(ReviewError):
    code, status = "not_found", 404


class StateError(ReviewError):
    """The action does not apply to a document with this status."""

    code, status = "wrong_state", 409


class StaleError(ReviewError):
    """The document changed after the caller last saw it."""

    code, status = "stale", 409


class UnconfirmedError(ReviewError):
    code, status = "unconfirmed", 409

    def __init__(self, flags: Sequence[Mapping[str, Any]]) -> None:
        self.titles = ", ".join(dict.fromkeys(flag["title"] for flag in flags))
        super().__init__(f"Confirm before accepting: {self.titles}.", flags=flags)


class TooLargeError(ReviewError):
    code, status = "too_large", 413


class StorageError(ReviewError):
    code, status = "not_stored", 507
