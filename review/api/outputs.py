"""What answers hold. Documents and their corrections are only described here, for the schema."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework.serializers import (
    BooleanField,
    CharField,
    ChoiceField,
    DateField,
    DateTimeField,
    DictField,
    Field,
    FloatField,
    IntegerField,
    ListField,
    ModelSerializer,
)

from extraction.fields import FIELDS, LISTS
from extraction.sums import plain_amount
from review import models
from review.api.inputs import Serializer
from review.exports.table import COLUMNS, Shape


def _object(name: str, fields: Mapping[str, Field[Any, Any, Any, Any]]) -> type[Serializer]:
    return type(name, (Serializer,), dict(fields))


@extend_schema_field({"type": "string", "format": "decimal"})
class Amount(CharField):
    def to_representation(self, value: Any) -> str:
        return plain_amount(Decimal(value))


class Cause(Serializer):
    code = CharField()
    message = CharField()


class Flag(Cause):
    title = CharField()
    needs_confirmation = BooleanField()
    other = IntegerField(allow_null=True, help_text="The document that this may be a copy of.")


class Error(Serializer):
    error = Cause()
    flags = Flag(many=True, required=False, help_text="Those that still need confirming.")


class Hold(Serializer):
    note = CharField()
    owner = CharField(allow_null=True)


class Overview(Serializer):
    id = IntegerField()
    name = CharField()
    status = ChoiceField(models.Status.values)
    revision = IntegerField()
    media_type = CharField()
    error = Cause(allow_null=True)
    rejection_reason = CharField()
    exported = BooleanField()
    hold = Hold(allow_null=True)


class Summary(Serializer):
    """Of a `Document`."""

    uploaded_at = DateTimeField()
    accepted_at = DateTimeField(allow_null=True)
    supplier = IntegerField(source="supplier_id", allow_null=True)
    company = IntegerField(source="company_id", allow_null=True)
    seller_name = CharField()
    number = CharField()
    issue_date = DateField(allow_null=True)
    due_date = DateField(allow_null=True)
    currency = CharField()
    total = Amount(allow_null=True, help_text="Negative for a credit note.")


class ListedDocument(Overview, Summary):
    flags = Flag(many=True)


class Value(Serializer):
    value = CharField()
    confidence = FloatField()
    page = IntegerField(allow_null=True)
    box = ListField(child=FloatField(), allow_null=True)
    derived = BooleanField()
    runners_up = ListField(child=DictField())


class Standard(Serializer):
    met = CharField()
    higher = CharField()
    missing = ListField(child=CharField(), help_text="What the `higher` standard needs.")


class Posting(Serializer):
    kind = ChoiceField(models.Posting.Kind.values)
    batch = IntegerField(allow_null=True, help_text="Null while it waits for the next batch.")


class Event(Serializer):
    at = DateTimeField()
    who = CharField()
    action = CharField()
    note = CharField()
    changes = ListField(child=DictField(child=CharField()))


def _texts(names: Any, **options: Any) -> dict[str, Field[Any, Any, Any, Any]]:
    return {name: CharField(required=False, **options) for name in names}


_Ledger = _object("Ledger", _texts(models.LEDGER_FIELDS, allow_null=True))
_Fields = _object("Fields", {name: Value(required=False) for name in FIELDS})
_ROWS = {
    name: _object(f"{name.title()}Row", _texts(columns, allow_null=True))
    for name, columns in LISTS.items()
}


class Document(ListedDocument):
    fields = _Fields()  # type: ignore[assignment]
    lines = _ROWS["lines"](many=True)
    taxes = _ROWS["taxes"](many=True)
    charges = _ROWS["charges"](many=True)
    confident = BooleanField()
    ocr = BooleanField()
    e_invoice = BooleanField()
    ledger = _Ledger()
    page_count = IntegerField()
    proposed_split = ListField(child=IntegerField(), help_text="Where invoices seem to begin.")
    standard = Standard(allow_null=True, help_text="What an accepted invoice's UBL claims.")
    postings = Posting(many=True)
    history = Event(many=True)


_CORRECTIONS = {
    "fields": _object("CorrectedFields", _texts(FIELDS, allow_null=True))(required=False),
    **{name: row(many=True, required=False) for name, row in _ROWS.items()},
    "ledger": _Ledger(required=False),
    "revision": IntegerField(required=False),
}
Draft = _object("Draft", _CORRECTIONS)
Accept = _object("Accept", {**_CORRECTIONS, "confirm": ListField(child=CharField(), default=[])})


class Skipped(Serializer):
    id = IntegerField()
    reason = CharField()


class Outcome(Serializer):
    done = ListField(child=IntegerField())
    skipped = Skipped(many=True)


class Word(Serializer):
    text = CharField()
    box = ListField(child=FloatField())


class Page(Serializer):
    turn = IntegerField()
    lines = ListField(child=Word(many=True))


class Batch(ModelSerializer[models.Batch]):
    class Meta:
        model = models.Batch
        fields = read_only_fields = ("id", "created_at", "created_by", "company", "count", "format")


class Outstanding(Serializer):
    currency = CharField()
    in_review = IntegerField()
    in_review_total = Amount()
    accepted = IntegerField()
    accepted_total = Amount()
    total = Amount()


class MonthEnd(Serializer):
    currencies = Outstanding(many=True)
    without_total = IntegerField(help_text="Open documents that are in no total.")


class Column(Serializer):
    name = ChoiceField(COLUMNS)
    heading = CharField(max_length=100, required=False)

    def validate(self, attrs: dict[str, str]) -> dict[str, str]:
        return {"heading": attrs["name"], **attrs}


class Layout(ModelSerializer[models.Layout]):
    columns = ListField(child=Column(), max_length=500)

    class Meta:
        model = models.Layout
        fields = ("id", "name", "rows", "dialect", "columns")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        Shape.of(layout := models.Layout(**attrs)).check()
        return {name: getattr(layout, name) for name in self.Meta.fields[1:]}


class Account(ModelSerializer[models.BankAccount]):
    class Meta:
        model = models.BankAccount
        fields = ("number", "trusted")


class Party(ModelSerializer[models.Party]):
    accounts = Account(many=True)

    class Meta:
        model = models.Party
        fields = ("id", "name", "tax_id", "accounts")


class ImportReport(Serializer):
    created = IntegerField()
    updated = IntegerField()
    skipped = ListField(child=CharField())
    warnings = ListField(child=CharField())
