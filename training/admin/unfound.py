from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.utils.html import format_html

from training.admin.common import LearningAdmin
from training.captions import CAPTIONS
from training.models import UnfoundValue


class FieldFilter(admin.SimpleListFilter):
    title = parameter_name = "field"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        tags = set(UnfoundValue.objects.values_list("tag", flat=True).distinct())
        return [(tag, caption) for tag, caption in CAPTIONS.items() if tag in tags]

    def queryset(self, request: HttpRequest, queryset: Any) -> Any:
        return queryset.filter(tag=self.value()) if self.value() else queryset


@admin.register(UnfoundValue)
class UnfoundValueAdmin(LearningAdmin):
    list_display = ("invoice", "sender", "place", "value")
    list_display_links = None
    list_filter = (FieldFilter,)
    search_fields = ("value", "acceptance__document__search_text")
    ordering = ("-acceptance", "pk")
    change_list_template = "admin/training/unfound.html"

    def get_queryset(self, request: HttpRequest) -> Any:
        return super().get_queryset(request).prefetch_related("acceptance__document")

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"title": "Values not found"})

    def invoice(self, unfound: UnfoundValue) -> str:
        document = unfound.acceptance.document
        return format_html('<a href="{}">{}</a>', document.get_absolute_url(), document.name)

    def sender(self, unfound: UnfoundValue) -> str:
        return unfound.acceptance.document.seller_name

    @admin.display(description="Field", ordering="tag")
    def place(self, unfound: UnfoundValue) -> str:
        return CAPTIONS[unfound.tag] + ("" if unfound.row is None else f", row {unfound.row + 1}")
