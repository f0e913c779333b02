"""An uploaded file and where it stands. Bulky content has its own tables, so lists stay fast."""

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone


class Status(models.TextChoices):
    QUEUED = "queued", "Queued"
    READING = "reading", "Reading"
    REVIEW = "review", "To review"
    ACCEPTED = "accepted", "Accepted"
    REJECTED = "rejected", "Rejected"
    FAILED = "failed", "Failed"


class Document(models.Model):
    name = models.CharField(max_length=255)
    file = models.FileField(editable=False)
    sha256 = models.CharField("SHA-256", max_length=64, db_index=True)
    media_type = models.CharField(max_length=100, default="application/octet-stream")
    # Set for a part of a file that was split.
    first_page = models.PositiveSmallIntegerField(null=True)
    last_page = models.PositiveSmallIntegerField(null=True)
    uploaded_at = models.DateTimeField(default=timezone.now)
    uploaded_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )

    status = models.CharField(max_length=10, choices=Status, default=Status.QUEUED)
    # Grows with each change, so that a save from an outdated page can be refused.
    revision = models.PositiveIntegerField(default=0)
    error_code = models.CharField(max_length=50, blank=True)
    error_message = models.TextField(blank=True)
    rejection_reason = models.TextField(blank=True)
    accepted_at = models.DateTimeField(null=True)
    # When it first went to the ledger in a batch. From then on it is kept.
    exported_at = models.DateTimeField(null=True)

    needs_ocr = models.BooleanField("needs OCR", default=False)
    attempts = models.PositiveSmallIntegerField(default=0)
    # Only the worker that holds the lease writes results. Once it lapses, the sweep steps in.
    lease = models.UUIDField(null=True)
    lease_until = models.DateTimeField(null=True)

    # Documents are handed to clerks in this order. Skipping moves one to the back.
    in_line_since = models.DateTimeField(default=timezone.now)
    claimed_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    claimed_until = models.DateTimeField(null=True)
    on_hold = models.BooleanField(default=False)
    hold_note = models.TextField(blank=True)
    hold_owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )

    # The rest is copied from the current values by `review.summary`, for lists and checks.
    supplier = models.ForeignKey(
        "review.Party", models.SET_NULL, null=True, related_name="sent", db_index=False
    )
    company = models.ForeignKey("review.Party", models.SET_NULL, null=True, related_name="received")
    seller_name = models.TextField(blank=True)
    seller_name_key = models.TextField(blank=True)
    seller_tax_key = models.TextField(blank=True)
    number = models.TextField(blank=True)
    number_key = models.TextField(blank=True)
    is_credit_note = models.BooleanField(default=False)
    issue_date = models.DateField(null=True)
    due_date = models.DateField(null=True)
    currency = models.CharField(max_length=3, blank=True)
    # Negative for a credit note.
    total = models.DecimalField(max_digits=18, decimal_places=3, null=True)
    flags = models.JSONField(default=list)
    flagged = models.BooleanField(default=False)
    search_text = models.TextField(blank=True)

    class Meta:
        indexes = [
            # Handing out work.
            models.Index(fields=["status", "on_hold", "in_line_since"]),
            # A supplier's last invoice, and duplicates.
            models.Index(fields=["supplier", "accepted_at"]),
            models.Index(fields=["number_key"]),
            models.Index(fields=["seller_tax_key"]),
            # The inbox counts and searches in this index alone, which is far smaller than the rows.
            models.Index(
                fields=["status", "on_hold", "flagged", "company", "due_date", "search_text"]
            ),
            # Each order of the inbox, for one status and for all.
            models.Index(fields=["status", "id"]),
            *(
                models.Index(fields=[*prefix, column, "id"])
                for column in ("seller_name_key", "issue_date", "due_date", "total")
                for prefix in ([], ["status"])
            ),
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("desk", args=[self.pk])

    @property
    def is_claimed(self) -> bool:
        return self.claimed_until is not None and self.claimed_until > timezone.now()
