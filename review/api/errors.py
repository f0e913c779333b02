"""Every refusal leaves the API as `{"error": {"code", "message"}}`."""

import logging
from typing import Any

from django.core.exceptions import SuspiciousOperation
from django.http import Http404
from rest_framework.exceptions import APIException
from rest_framework.response import Response
from rest_framework.views import exception_handler

from review.errors import GoneError, InvalidError, ReviewError
from review.outages import OUTAGE, is_outage

logger = logging.getLogger(__name__)


def handle(error: Exception, context: dict[str, Any]) -> Response:
    if isinstance(error, Http404):
        error = GoneError("There is no such document.")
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


def _shape(code: str, message: str) -> dict[str, Any]:
    return {"error": {"code": code, "message": message}}
