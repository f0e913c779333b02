"""How the OpenAPI schema is drawn from the endpoints."""

from typing import Any

from drf_spectacular.openapi import AutoSchema
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiResponse

from review import exports
from review.api import outputs
from review.api.base import Pages


def file_of(*media_types: str) -> dict[tuple[int, str], Any]:
    return {(200, each.partition(";")[0]): OpenApiTypes.BINARY for each in media_types}


PDF = file_of("application/pdf")
EXPORT = file_of(*(format.media_type for format in exports.FORMATS.values()))


class Schema(AutoSchema):
    def get_operation(self, *args: Any, **kwargs: Any) -> Any:
        """Each operation refuses in the one shape."""
        if operation := super().get_operation(*args, **kwargs):
            refusal = OpenApiResponse(outputs.Error, "A refusal, with its cause.")
            described = self._get_response_for_code(refusal, "default")  # type: ignore[no-untyped-call]
            operation["responses"]["default"] = described
        return operation

    def get_summary(self) -> str:
        return self.get_description().partition(". ")[0].removesuffix(".")

    def _get_paginator(self) -> Any:
        """The documents that a POST makes come as a plain list."""
        return Pages() if self.method == "GET" else None
