"""What goes to the ledger: a journal whose entries never change once they are in a batch."""

from django.db import models

from review.models.document import Document


class Dialect(models.TextChoices):
    ENGLISH = "english", "English: commas between cells, 1234.50"
    CONTINENTAL = "continental", "Continental: semicolons between cells, 1234,50"


class Rows(models.TextChoices):
    INVOICE = "invoice", "One row an invoice"
    LINE = "line", "One row a line item"


class Layout(models.Model):
    """A saved choice of columns."""

    name = models.CharField(max_length=100, unique=True)
    rows = models.CharField(max_length=10, choices=Rows, default=Rows.INVOICE)
    dialect = models.CharField("CSV dialect", max_length=12, choices=Dialect, default="english")
    # Each has `name` and `heading`.
    columns = models.JSONField()

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class Batch(models.Model):
    created_at = models.DateTimeField(auto_now_add=True)
    created_by = models.CharField(max_length=150)
    # The company's name at the time. Empty for all companies.
    company = models.TextField(blank=True)
    count = models.PositiveIntegerField(default=0)
    format = models.CharField(max_length=4)
    # The `Shape` of its table at the time, so that editing a layout does not change it.
    shape = models.JSONField()

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"Batch {self.pk}"


class Posting(models.Model):
    """An accepted invoice, or the reversal of one that was exported. It waits for a batch."""

    class Kind(models.TextChoices):
        ORIGINAL = "original"
        REVERSAL = "reversal"
        REPLACEMENT = "replacement"

    document = models.ForeignKey(Document, models.PROTECT, related_name="postings")
    batch = models.ForeignKey(Batch, models.PROTECT, null=True, related_name="postings")
    kind = models.CharField(max_length=12, choices=Kind, default=Kind.ORIGINAL)
    reverses = models.OneToOneField("self", models.PROTECT, null=True, related_name="reversal")
    company = models.ForeignKey("review.Party", models.SET_NULL, null=True, related_name="+")
    accepted_at = models.DateTimeField()
    account_unverified = models.BooleanField(default=False)
    issue_date = models.DateField(null=True)
    currency = models.CharField(max_length=3)
    # What the entry adds to the amount owed.
    total = models.DecimalField(max_digits=18, decimal_places=3, null=True)
    # The fields, lists and ledger codes as plain strings.
    values = models.JSONField()

    def __str__(self) -> str:
        return f"{self.get_kind_display()} of document {self.document_id}"
