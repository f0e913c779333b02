"""What an admin must attend to, shown at the top of each of their pages."""

import shutil
from functools import partial
from typing import Any

from django.http import HttpRequest
from django.template.defaultfilters import filesizeformat

from cloudscan_web import health
from cloudscan_web.paths import DATA_DIR
from extraction.models import ModelVersion
from review.models import SourceFault

# Room for ten files of the largest size.
LOW_DISK_BYTES = 2**30
_UNREAD = {"default": "Text PDFs and e-invoices", "ocr": "Scans and photos"}


def context(request: HttpRequest) -> dict[str, Any]:
    # Uncalled, so that only the templates that show the banner pay for it.
    return {"admin_alerts": partial(alerts, request)}


def alerts(request: HttpRequest) -> list[str]:
    if not (hasattr(request, "user") and request.user.is_staff):
        return []
    return [*_low_disk(), *_workers_down(), *_model_down(), *map(str, SourceFault.objects.all())]


def _low_disk() -> list[str]:
    free = shutil.disk_usage(DATA_DIR).free
    if free >= LOW_DISK_BYTES:
        return []
    return [
        f"Only {filesizeformat(free)} is free on the disk that holds {DATA_DIR}. "
        "Nothing can be saved once it is full."
    ]


def _workers_down() -> list[str]:
    return [
        f"{_UNREAD[queue]} are not being read: no worker runs on the {queue} queue. "
        "Unless the server has just started, see its log."
        for queue in health.unattended_queues()
    ]


def _model_down() -> list[str]:
    version = ModelVersion.active()
    if not (version and version.problem):
        return []
    return [
        f"{version} of the model cannot be loaded, so the shipped model reads. {version.problem} "
        "Retrain, or activate another under Model versions."
    ]
