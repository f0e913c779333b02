"""What admins decide for the whole install."""

from decimal import Decimal
from typing import Self

from django.core.validators import MinValueValidator, RegexValidator
from django.db import models


class Policy(models.Model):
    """There is one row."""

    accept_automatically = models.BooleanField(
        default=False,
        help_text="Only invoices that were read with confidence, come from a known supplier with "
        "a known account, raise no flag and are under the limit.",
    )
    limit = models.DecimalField(
        max_digits=14,
        decimal_places=2,
        default=Decimal(0),
        validators=[MinValueValidator(0)],
        help_text="The total, including tax, must be under this.",
    )
    currency = models.CharField(
        max_length=3,
        default="EUR",
        validators=[RegexValidator("^[A-Z]{3}$", "Give a code such as EUR.")],
        help_text="The limit's currency. Invoices in any other wait for a clerk.",
    )

    class Meta:
        verbose_name = verbose_name_plural = "automatic acceptance"

    def __str__(self) -> str:
        return "Automatic acceptance"

    @classmethod
    def load(cls) -> Self:
        return cls.objects.get_or_create(pk=1)[0]

    @classmethod
    def lock(cls) -> None:
        """Make transactions that decide from many rows take turns, as they always do on SQLite."""
        cls.objects.select_for_update().get_or_create(pk=1)
