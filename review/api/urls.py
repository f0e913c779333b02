from django.contrib.auth.decorators import login_not_required
from django.urls import path, re_path
from django.views.decorators.csrf import csrf_exempt
from django.views.generic import TemplateView
from drf_spectacular.views import SpectacularJSONAPIView
from rest_framework.routers import SimpleRouter

from review.api import documents, errors, ledger, pages, parties
from review.api.base import AnyAccept

router = SimpleRouter()
router.register("documents", documents.Documents, basename="api-document")
router.register("batches", ledger.Batches, basename="api-batch")
router.register("layouts", ledger.Layouts, basename="api-layout")
router.register("suppliers", parties.Suppliers, basename="api-supplier")
router.register("companies", parties.Companies, basename="api-company")

schema = SpectacularJSONAPIView.as_view(content_negotiation_class=AnyAccept)
urlpatterns = [
    *router.urls,
    path("schema/", schema, name="api-schema"),
    path("docs/", TemplateView.as_view(template_name="review/api/docs.html"), name="api-docs"),
    path("token/", pages.token, name="api-token"),
    re_path("", csrf_exempt(login_not_required(errors.not_found))),
]
