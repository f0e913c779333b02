"""Every refusal leaves the API as `{"error": {"code", "message"}}`."""

import logging
from collections.abc import Iterator
from typing import Any

from django.core.exceptions import SuspiciousOperation
from django.http import Http404, HttpRequest, JsonResponse
from rest_framework.exceptions import APIException, ValidationError
from rest_framework.response import Response
from rest_framework.views import exception_handler

from review.errors import GoneError, InvalidError, Problem, ReviewError
from review.outages import OUTAGE, is_outage

logger = logging.getLogger(__name__)


def handle(error: Exception, context: dict[str, Any]) -> Response:
    if isinstance(error, Http404):
        error = GoneError("There is nothing with this id.")
    elif isinstance(error, ValidationError):
        error = InvalidError.of(dict(_problems(error.detail)))
    elif isinstance(error, SuspiciousOperation | RecursionError):
        error = InvalidError("The request has too many parts, or is too large.")
    elif is_outage(error):
        logger.error("The API met an outage: %s", error)
        error = OUTAGE
    if isinstance(error, ReviewError):
        return Response(error.to_json(), error.status)
    if isinstance(error, APIException) and (response := exception_handler(error, context)):
        response.data = _shape(error.default_code, str(error.detail))
        return response
    logger.error("The API failed", exc_info=error)
    return Response(_shape("server_error", "The server failed. Its log has the cause."), 500)


def not_found(request: HttpRequest) -> JsonResponse:
    error = GoneError("The API has no such address. Each of its addresses ends with a slash.")
    return JsonResponse(error.to_json(), status=error.status)


def _problems(detail: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[str, Problem]]:
    """DRF's nested messages, by paths such as `columns.0.name`."""
    if isinstance(detail, dict):
        for name, inner in detail.items():
            yield from _problems(inner, path if name == "non_field_errors" else (*path, str(name)))
    else:
        code = "required" if detail[0].code == "required" else "invalid"
        yield ".".join(path) or "body", Problem(code, str(detail[0]))  # type: ignore[arg-type]


def _shape(code: str, message: str) -> dict[str, Any]:
    return {"error": {"code": code, "message": message}}
