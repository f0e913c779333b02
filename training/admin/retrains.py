from typing import Any, cast

from django import forms
from django.contrib import admin, messages
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern

from extraction.models import ModelVersion, name_of
from training import plots, retraining
from training.admin.common import LearningAdmin, score_lines
from training.models import Retrain
from training.vouched import HELD_OUT, vouched

SETS = ("holdout", "generated")


class StartForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Retrain
        fields = ("classifier", "effort")


class ScheduleForm(forms.Form):
    schedule = forms.ChoiceField(
        label="Retrain by itself", choices=retraining.SCHEDULES, required=False
    )


@admin.register(Retrain)
class RetrainAdmin(LearningAdmin):
    list_display = ("__str__", "created_at", "classifier", "status", "made", "message")
    ordering = ("-pk",)
    change_list_template = "admin/training/retrains.html"
    change_form_template = "admin/training/retrain.html"

    @admin.display(description="Version")
    def made(self, retrain: Retrain) -> int | None:
        return retrain.version_id

    def get_urls(self) -> list[URLPattern]:
        return [
            self.button("start/", self.start),
            self.button("schedule/", self.schedule),
            self.button("<int:pk>/cancel/", self.cancel),
            *super().get_urls(),
        ]

    def get_queryset(self, request: HttpRequest) -> Any:
        Retrain.end_abandoned()
        return super().get_queryset(request)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        active = ModelVersion.active()
        context = {
            "title": "Retrains",
            "start_form": StartForm(),
            "schedule_form": ScheduleForm(initial={"schedule": retraining.schedule()}),
            "serving": name_of(active.pk if active and not active.problem else None),
            "accepted": vouched().count(),
            "held_out": vouched().filter(HELD_OUT).count(),
        }
        return super().changelist_view(request, context)

    def render_change_form(self, request: HttpRequest, context: Any, *args: Any, **kw: Any) -> Any:
        retrain: Retrain = context["original"]
        context |= {
            "title": str(retrain),
            "subtitle": None,
            "curve": retrain.losses and plots.curve(retrain.losses),
        }
        if retrain.version:
            both = (retrain.rival_scores, retrain.version.scores)
            context["scores"] = score_lines([each[name] for name in SETS for each in both])
        return super().render_change_form(request, context, *args, **kw)

    def start(self, request: HttpRequest) -> HttpResponse:
        form = StartForm(request.POST)
        if not form.is_valid():
            messages.error(request, "Choose a classifier and an effort from the lists.")
            return redirect("admin:training_retrain_changelist")
        try:
            retrain = retraining.enqueue(user=cast(User, request.user), **form.cleaned_data)
        except retraining.BusyError as error:
            messages.error(request, str(error))
            return redirect("admin:training_retrain_changelist")
        return redirect("admin:training_retrain_change", retrain.pk)

    def schedule(self, request: HttpRequest) -> HttpResponse:
        form = ScheduleForm(request.POST)
        if form.is_valid():
            retraining.set_schedule(form.cleaned_data["schedule"])
            messages.success(request, "The schedule was saved.")
        else:
            messages.error(request, "Choose a schedule from the list.")
        return redirect("admin:training_retrain_changelist")

    def cancel(self, request: HttpRequest, pk: int) -> HttpResponse:
        if not retraining.cancel(get_object_or_404(Retrain, pk=pk)):
            messages.warning(request, "It had ended already.")
        return redirect("admin:training_retrain_change", pk)
