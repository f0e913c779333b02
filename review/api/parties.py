"""Suppliers and our own companies."""

from dataclasses import asdict

from django.db.models import Q
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import mixins
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from review.api import inputs, outputs
from review.api.base import Endpoint
from review.models import Company, Supplier
from review.suppliers import import_suppliers


@extend_schema_view(retrieve=extend_schema(description="One of them, by its id."))
class Companies(mixins.RetrieveModelMixin, Endpoint):
    """The companies that we receive invoices as."""

    queryset = Company.objects.all()
    serializer_class = outputs.Party

    @extend_schema(parameters=[inputs.Search])
    def list(self, request: Request) -> Response:
        text = self.query(inputs.Search)["q"]
        found = self.get_queryset().filter(Q(name__icontains=text) | Q(tax_id__icontains=text))
        page = self.paginate_queryset(found.prefetch_related("accounts").order_by("pk"))
        return self.get_paginated_response(self.get_serializer(page, many=True).data)


class Suppliers(Companies):
    """The senders that accepted invoices and imports have made known."""

    queryset = Supplier.objects.all()

    @extend_schema(request=inputs.Upload, responses=outputs.ImportReport)
    @action(["post"], detail=False, url_path="import", parser_classes=[MultiPartParser])
    def import_table(self, request: Request) -> Response:
        """Add the suppliers of a CSV or XLSX file. For admins."""
        file = self.body(inputs.Upload)["file"]
        return Response(asdict(import_suppliers(file, user=self.user)))
