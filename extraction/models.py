"""The models that retrains have made. While none is active, the shipped one serves."""

from typing import Self

from django.db import models, transaction

from extraction.classifiers.registry import CLASSIFIERS

SHIPPED = "Shipped model"


def classifier_choices() -> dict[str, str]:
    return {name: entry.caption for name, entry in CLASSIFIERS.items()}


class ModelVersion(models.Model):
    created_at = models.DateTimeField("made", auto_now_add=True)
    classifier = models.CharField(max_length=30, choices=classifier_choices)
    weights = models.FileField(editable=False)
    sha256 = models.CharField("SHA-256", max_length=64)
    # How sure of an invoice this version must be to call it `confident`. Above 1, it never does.
    least_sureness = models.FloatField(default=0)
    # By the set of invoices, "holdout" or "generated": the `Scores` as JSON, with their loss.
    scores = models.JSONField(default=dict)
    is_active = models.BooleanField(default=False)
    # Why a worker could not load it.
    problem = models.TextField(blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["is_active"], condition=models.Q(is_active=True), name="one_active_version"
            )
        ]

    def __str__(self) -> str:
        return name_of(self.pk)

    @classmethod
    def active(cls) -> Self | None:
        return cls.objects.filter(is_active=True).defer("scores").first()

    @classmethod
    @transaction.atomic
    def activate(cls, pk: int | None) -> None:
        """None is the shipped model. A version that failed to load gets another try."""
        list(cls.objects.select_for_update().order_by("pk").values_list("pk"))
        cls.objects.filter(is_active=True).update(is_active=False)
        if pk:
            cls.objects.filter(pk=pk).update(is_active=True, problem="")


def name_of(pk: int | None) -> str:
    return f"Version {pk}" if pk else SHIPPED
