"""Suppliers and our own companies, with all that accepted invoices taught about them."""

from typing import Any, ClassVar

from django.conf import settings
from django.db import models


class Party(models.Model):
    class Role(models.TextChoices):
        SUPPLIER = "supplier"
        COMPANY = "company"

    role = models.CharField(max_length=10, choices=Role, editable=False)
    name = models.TextField()
    tax_id = models.TextField(blank=True)
    # Imported ledger codes, which hold until one of its invoices is accepted with codes.
    ledger = models.JSONField(default=dict, editable=False)

    def __str__(self) -> str:
        return self.name


class RoleManager(models.Manager[Any]):
    def get_queryset(self) -> models.QuerySet[Any]:
        return super().get_queryset().filter(role=self.model.ROLE)


class Supplier(Party):
    ROLE = Party.Role.SUPPLIER
    objects: ClassVar[RoleManager] = RoleManager()

    class Meta:
        proxy = True


class Company(Party):
    ROLE = Party.Role.COMPANY
    objects: ClassVar[RoleManager] = RoleManager()

    class Meta:
        proxy = True
        verbose_name = "our company"
        verbose_name_plural = "our companies"


class Identifier(models.Model):
    """A name or tax id that a party goes by. It lasts as long as an invoice vouches for it."""

    class Kind(models.TextChoices):
        TAX_ID = "tax_id"
        NAME = "name"

    party = models.ForeignKey(Party, models.CASCADE, related_name="identifiers")
    kind = models.CharField(max_length=10, choices=Kind)
    text = models.TextField()
    key = models.TextField(db_index=True)
    # Entered by an admin, so it needs no invoice.
    entered = models.BooleanField(default=False)
    acceptances = models.ManyToManyField("review.Acceptance", related_name="identifiers")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["party", "kind", "key"], name="identifier_once")
        ]

    def __str__(self) -> str:
        return self.text


class BankAccount(models.Model):
    """An IBAN or a domestic account."""

    supplier = models.ForeignKey(Party, models.CASCADE, related_name="accounts")
    number = models.TextField()
    key = models.TextField()
    # It came with the supplier's first invoice, or an admin has checked it with the supplier.
    trusted = models.BooleanField(default=False)
    verified_at = models.DateTimeField(null=True, blank=True)
    verified_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    verification = models.TextField("how it was checked", blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["supplier", "key"], name="account_once")]

    def __str__(self) -> str:
        return self.number


class PartyWord(models.Model):
    """A word by which a party shows on a page: of its name, its address or its contacts."""

    party = models.ForeignKey(Party, models.CASCADE, related_name="words")
    word = models.TextField(db_index=True)

    def __str__(self) -> str:
        return self.word


class LayoutMark(models.Model):
    """A word of one of a supplier's last invoices, with the column that it stood in."""

    acceptance = models.ForeignKey("review.Acceptance", models.CASCADE, related_name="+")
    mark = models.TextField(db_index=True)

    def __str__(self) -> str:
        return self.mark
