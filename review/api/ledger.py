"""Batches, saved columns and the month's end."""

from django.http import HttpResponseBase
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import mixins
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from review import downloads, exports
from review.api import inputs, outputs
from review.api.base import Endpoint
from review.api.schema import EXPORT
from review.exports import batches
from review.models import Batch, Layout


@extend_schema_view(retrieve=extend_schema(description="One batch."))
class Batches(mixins.ListModelMixin, mixins.RetrieveModelMixin, Endpoint):
    """What has been handed to the ledger, the newest first."""

    queryset = Batch.objects.all()
    serializer_class = outputs.Batch

    @extend_schema(request=inputs.NewBatch, responses={201: outputs.Batch})
    def create(self, request: Request) -> Response:
        """Make a batch of all that is not yet exported. 409 if there is nothing."""
        batch = batches.create(user=self.user, **self.body(inputs.NewBatch))
        return Response(outputs.Batch(batch).data, 201)

    @extend_schema(parameters=[inputs.BatchFormat], responses=EXPORT)
    @action(detail=True)
    def file(self, request: Request, pk: str) -> HttpResponseBase:
        """The batch's file, the same each time."""
        chosen = self.query(inputs.BatchFormat)
        return downloads.export(exports.of_batch(self.get_object(), **chosen))

    @extend_schema(parameters=[inputs.Scope], responses=outputs.MonthEnd)
    @action(detail=False)
    def outstanding(self, request: Request) -> Response:
        """What is received and not yet exported, by currency."""
        return Response(outputs.MonthEnd(batches.month_end(**self.query(inputs.Scope))).data)


@extend_schema_view(
    create=extend_schema(description="Save a choice of columns."),
    retrieve=extend_schema(description="One choice of columns."),
    update=extend_schema(
        description="Replace a choice of columns. Earlier batches stay as they are."
    ),
    destroy=extend_schema(description="Delete a choice of columns."),
)
class Layouts(
    mixins.ListModelMixin,
    mixins.CreateModelMixin,
    mixins.RetrieveModelMixin,
    mixins.UpdateModelMixin,
    mixins.DestroyModelMixin,
    Endpoint,
):
    """Saved choices of columns."""

    queryset = Layout.objects.all()
    serializer_class = outputs.Layout
    http_method_names = ["get", "head", "post", "put", "delete"]
