"""What all endpoints share."""

from collections.abc import Iterable
from typing import Any, cast

from django.contrib.auth.models import User
from rest_framework import viewsets
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.pagination import PageNumberPagination
from rest_framework.parsers import JSONParser
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request
from rest_framework.serializers import Serializer

from review import intake

# What multipart adds around a file.
ENVELOPE_BYTES = 64 * 1024


class AnyAccept(DefaultContentNegotiation):
    """A client that asks for XML or PDF gets its file, or else a refusal in JSON."""

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type


class Pages(PageNumberPagination):
    page_size = 50
    page_size_query_param = "page_size"
    max_page_size = 500

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        """DRF says `nullable`, which OpenAPI 3.1 has dropped."""
        page = super().get_paginated_response_schema(schema)
        page["properties"] |= {name: {"type": ["string", "null"]} for name in ("next", "previous")}
        return page


class Endpoint(viewsets.GenericViewSet[Any]):
    content_negotiation_class = AnyAccept
    pagination_class = Pages
    parser_classes = [JSONParser]
    lookup_value_regex = "[0-9]{1,18}"
    metadata_class = None

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        # Before anything reads the body, as checking a session's CSRF token does.
        if (length := request.META.get("CONTENT_LENGTH", "")).isdecimal():
            intake.check_size(int(length) - ENVELOPE_BYTES)
        super().initial(request, *args, **kwargs)

    @property
    def user(self) -> User:
        return cast(User, self.request.user)

    @property
    def json(self) -> Any:
        # With no body, the parser is not asked and the data is an empty form.
        return self.request.data if self.request.stream else {}

    def body(self, shape: type[Serializer[Any]]) -> dict[str, Any]:
        return _valid(shape(data=self.json))

    def query(self, shape: type[Serializer[Any]]) -> dict[str, Any]:
        return _valid(shape(data=self.request.query_params))


def _valid(serializer: Serializer[Any]) -> dict[str, Any]:
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)
