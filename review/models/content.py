"""What a document says: as it was read, as it is being typed, and as it was accepted."""

import json
import zlib
from typing import Any, Self

from django.conf import settings
from django.db import models

import extraction.document
from extraction.document import Box, Word
from extraction.invoice import Invoice
from review.models.document import Document

LEDGER_FIELDS = {
    "vendor_code": "Vendor code",
    "expense_account": "Expense account",
    "cost_centre": "Cost centre",
}


class Reading(models.Model):
    """What the engine made of a document."""

    document = models.OneToOneField(Document, models.CASCADE, primary_key=True)
    values = models.JSONField()
    # Null for the shipped model.
    model_version = models.ForeignKey(
        "extraction.ModelVersion", models.PROTECT, null=True, related_name="+"
    )
    # The accepted invoices that `review.memory` last weighed, and `values` as they changed them.
    recalled_from = models.JSONField(default=list)
    recalled_values = models.JSONField(null=True)
    # What the clerk is offered instead, where what we know of the parties improves on `values`.
    proposed_values = models.JSONField(null=True)
    # How the document writes numbers and dates, so that typed text parses like the page.
    conventions = models.JSONField(default=dict)
    payment_codes = models.JSONField(default=list)

    def __str__(self) -> str:
        return f"Reading of document {self.pk}"

    @property
    def invoice(self) -> Invoice:
        return Invoice.from_json(self.values)

    @property
    def proposal(self) -> Invoice:
        return Invoice.from_json(self.proposed_values or self.values)


class Page(models.Model):
    """One page's words and their boxes."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="pages", db_index=False)
    number = models.PositiveIntegerField()
    width = models.FloatField()
    height = models.FloatField()
    turn = models.PositiveSmallIntegerField()
    source = models.CharField(max_length=10)
    # Compressed JSON: lines of words, each a list in the order of `Word`'s fields.
    lines = models.BinaryField()

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["document", "number"], name="one_row_a_page")
        ]

    def __str__(self) -> str:
        return f"Page {self.number} of document {self.document_id}"

    @classmethod
    def of(cls, document: Document, page: extraction.document.Page) -> Self:
        lines = [[_pack(word) for word in line] for line in page.lines]
        return cls(
            document=document,
            number=page.number,
            width=page.width,
            height=page.height,
            turn=page.turn,
            source=page.source,
            lines=zlib.compress(json.dumps(lines, separators=(",", ":")).encode()),
        )

    def read(self) -> extraction.document.Page:
        packed = json.loads(zlib.decompress(self.lines))
        lines = tuple(tuple(_unpack(word) for word in line) for line in packed)
        source: Any = self.source
        return extraction.document.Page(
            self.number, self.width, self.height, lines, source, self.turn
        )

    def to_json(self) -> dict[str, Any]:
        lines = [
            [{"text": word.text, "box": list(word.box)} for word in line]
            for line in self.read().lines
        ]
        return {"turn": self.turn, "lines": lines}


def _pack(word: Word) -> list[Any]:
    edges = [round(edge, 2) for edge in (word.left, word.top, word.right, word.bottom)]
    box = [round(edge, 4) for edge in word.box]
    return [word.text, *edges, box, word.bold, round(word.confidence, 3), word.ocr]


def _unpack(packed: list[Any]) -> Word:
    packed[5] = Box(*packed[5])
    return Word(*packed)


class Draft(models.Model):
    """The form as a clerk left it: an `Entry`, whose text need not parse."""

    document = models.OneToOneField(Document, models.CASCADE, primary_key=True)
    entry = models.JSONField()
    # The form before this clerk's run of edits, which the history shows as one event.
    baseline = models.JSONField(default=dict)

    def __str__(self) -> str:
        return f"Draft of document {self.pk}"


class Acceptance(models.Model):
    """The values that go to the ledger. It exists exactly while its document is accepted."""

    document = models.OneToOneField(Document, models.CASCADE, primary_key=True)
    values = models.JSONField()
    ledger = models.JSONField(default=dict)
    accepted_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    automatic = models.BooleanField(default=False)
    # It came from the books, through `import_accepted`.
    imported = models.BooleanField(default=False)
    # The fields of an import that would have a value if the invoice had one.
    covered = models.JSONField(null=True)
    # The fields and lists that differ from what was proposed, with spaces between.
    corrected = models.TextField(blank=True)
    # What it teaches about its supplier's layout, once a worker has needed that.
    lesson = models.JSONField(null=True)
    accounts = models.ManyToManyField("review.BankAccount", related_name="acceptances")

    def __str__(self) -> str:
        return f"Acceptance of document {self.pk}"

    @property
    def invoice(self) -> Invoice:
        return Invoice.from_json(self.values)

    @property
    def has_unverified_account(self) -> bool:
        return any(not account.trusted for account in self.accounts.all())
