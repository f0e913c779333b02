"""A full disk, or a database or file storage that is down, is named rather than a bare 500."""

import errno
import logging

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin

from review.errors import StorageError

OUTAGE = StorageError(
    "The server could not finish this: its disk may be full, or its database or file storage down. "
    "What was saved before is safe. Tell an admin, then try again."
)
_STORAGE_FAULTS = {errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EIO}

logger = logging.getLogger(__name__)


def is_outage(error: Exception) -> bool:
    if isinstance(error, OSError):
        return error.errno in _STORAGE_FAULTS
    return isinstance(error, OperationalError | InterfaceError)


class OutageMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not is_outage(error):
            return None
        logger.error("%s met an outage", request.path, exc_info=error)
        # Without the request, since looking up its user would need the database.
        page = render_to_string("507.html", {"message": OUTAGE.message})
        return HttpResponse(page, status=OUTAGE.status)
