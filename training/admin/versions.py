from typing import Any

from django.contrib import admin, messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, reverse
from django.utils.html import format_html

from extraction.models import ModelVersion, name_of
from review.models import Reading
from training.admin.common import LearningAdmin, score_lines
from training.models import Version


@admin.register(Version)
class VersionAdmin(LearningAdmin):
    list_display = ("__str__", "created_at", "classifier", "outcome", "documents_read", "serving")
    fields = (*list_display[1:-1], "is_active", "problem", "sha256")
    ordering = ("-pk",)
    list_per_page = 10
    change_list_template = "admin/training/versions.html"

    @admin.display(description="Retrain")
    def outcome(self, version: Version) -> str:
        if not hasattr(version, "retrain"):
            return ""
        url = reverse("admin:training_retrain_change", args=[version.retrain.pk])
        return format_html('<a href="{}">{}</a>', url, version.retrain.get_status_display())

    def documents_read(self, version: Version) -> int:
        return Reading.objects.filter(model_version=version).count()

    @admin.display(description="In use")
    def serving(self, version: Version) -> str:
        if version.is_active and not version.problem:
            return format_html("<strong>{}</strong>", "Serving")
        return format_html(
            '<button class="button" formaction="{}" aria-label="Activate {}">Activate</button> {}',
            reverse("admin:training_version_activate", args=[version.pk]),
            version,
            version.problem,
        )

    def get_urls(self) -> list[URLPattern]:
        return [
            self.button("<int:pk>/activate/", self.activate),
            self.button("shipped/", self.shipped),
            *super().get_urls(),
        ]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        context = {"title": "Model versions", "active": ModelVersion.active()}
        response = super().changelist_view(request, context)
        shown = getattr(response, "context_data", {})
        if "cl" in shown and (versions := shown["cl"].result_list):
            shown["scores"] = score_lines([each.scores["holdout"] for each in versions])
        return response

    def activate(self, request: HttpRequest, pk: int) -> HttpResponse:
        return self._serve(request, get_object_or_404(Version, pk=pk).pk)

    def shipped(self, request: HttpRequest) -> HttpResponse:
        return self._serve(request, None)

    def _serve(self, request: HttpRequest, pk: int | None) -> HttpResponse:
        ModelVersion.activate(pk)
        messages.success(request, f"{name_of(pk)} reads the next documents.")
        return redirect("admin:training_version_changelist")

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        # A document keeps the record of the version that read it.
        return bool(obj) and not obj.is_active and not self.documents_read(obj)

    def delete_model(self, request: HttpRequest, obj: Version) -> None:
        obj.delete()
        if not Version.objects.filter(sha256=obj.sha256).exists():
            transaction.on_commit(lambda: obj.weights.delete(save=False))
