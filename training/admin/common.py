"""What the pages of retrains and of versions share."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from django.contrib import admin
from django.http import HttpResponse
from django.urls import URLPattern, path
from django.views.decorators.http import require_POST

from review.admin import ReadOnly
from training.captions import CAPTIONS


class Line(NamedTuple):
    caption: str
    cells: list[str]


class LearningAdmin(ReadOnly, admin.ModelAdmin):  # type: ignore[type-arg]
    actions = None

    def has_delete_permission(self, request: Any, obj: Any = None) -> bool:
        return False

    def button(self, route: str, view: Callable[..., HttpResponse]) -> URLPattern:
        """An address that a button posts to, named after its view."""
        name = f"training_{self.opts.model_name}_{view.__name__}"
        return path(route, self.admin_site.admin_view(require_POST(view)), name=name)


def score_lines(columns: Sequence[Mapping[str, Any]]) -> list[list[Line]]:
    """The summary and the F1 by field of `Result.to_json`, with a cell for each column."""

    def line(caption: str, cell: Callable[[Mapping[str, Any]], str]) -> Line:
        return Line(caption, [cell(each) for each in columns])

    def f1(name: str) -> Callable[[Mapping[str, Any]], str]:
        def cell(scores: Mapping[str, Any]) -> str:
            count = scores["fields"][name]
            return f"{count['f1']:.3f}" if count["possible"] else "–"

        return cell

    summary = [
        line("Invoices", lambda scores: f"{scores['documents']:,}"),
        line("Header F1", f1("micro_header")),
        line("F1 of CloudScan's eight", f1("micro_cloudscan8")),
        line("Loss", lambda scores: f"{scores['loss']:.2f}"),
        line("Confident", lambda scores: f"{scores['confident']:.0%}"),
        line("Confident and wrong", lambda scores: str(scores["confident_wrong"])),
    ]
    names = [name for name in CAPTIONS if name in columns[0]["fields"]]
    return [summary, [line(CAPTIONS[name], f1(name)) for name in names]]
