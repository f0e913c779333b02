"""What requests may hold."""

from typing import Any

from django.contrib.auth.models import User
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from review import exports
from review.actions.many import ACTIONS
from review.exports.table import Shape
from review.inbox.listing import SORTS
from review.models import Company, Dialect, Layout, Rows, Status, Supplier

MAX_IDS = 1000
Serializer = serializers.Serializer[Any]


def _id(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=1, max_value=2**63 - 1, **options)


def _one_of(model: Any) -> serializers.Field[Any, Any, Any, Any]:
    return serializers.PrimaryKeyRelatedField(
        queryset=model.objects.all(), pk_field=_id(), default=None, allow_null=True
    )


def _either() -> serializers.BooleanField:
    return serializers.BooleanField(required=False, allow_null=True)


@extend_schema_field(str)
class Username(serializers.CharField):
    def run_validation(self, data: Any = serializers.empty) -> Any:
        if (name := super().run_validation(data)) is None:
            return None
        if user := User.objects.filter(username=name, is_active=True).first():
            return user
        raise serializers.ValidationError("No active user has this name.")


class Filters(Serializer):
    status = serializers.ListField(child=serializers.ChoiceField(Status.values), required=False)
    q = serializers.CharField(required=False, help_text="Searches as the inbox does.")
    flagged = _either()
    on_hold = _either()
    exported = _either()
    supplier = _one_of(Supplier)
    company = _one_of(Company)
    currency = serializers.CharField(required=False)
    issued_from = serializers.DateField(required=False)
    issued_until = serializers.DateField(required=False)
    due_until = serializers.DateField(required=False)
    received_from = serializers.DateTimeField(required=False)
    accepted_from = serializers.DateTimeField(required=False)


class Sorted(Filters):
    sort = serializers.ChoiceField(
        [sign + name for name in SORTS for sign in ("", "-")], default="received"
    )


class Table(Serializer):
    format = serializers.ChoiceField([*exports.FORMATS], default="csv")
    rows = serializers.ChoiceField(Rows.choices, default=Rows.INVOICE.value)
    dialect = serializers.ChoiceField(Dialect.choices, default=Dialect.ENGLISH.value)
    layout = _one_of(Layout)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        attrs["shape"] = Shape.of(attrs.pop("layout"), attrs.pop("rows"), attrs.pop("dialect"))
        return attrs


class NewBatch(Table):
    company = _one_of(Company)


class BatchFormat(Serializer):
    format = serializers.ChoiceField([*exports.FORMATS], required=False)


class Scope(Serializer):
    until = serializers.DateField(default=None, help_text="The last issue date to count.")
    company = _one_of(Company)


class Search(Serializer):
    q = serializers.CharField(default="", help_text="Part of a name or tax id.")


class Upload(Serializer):
    file = serializers.FileField(allow_empty_file=True)


class Revision(Serializer):
    revision = serializers.IntegerField(
        default=None, allow_null=True, help_text="Refuse if the document has changed since."
    )


class Reason(Revision):
    reason = serializers.CharField()


class Hold(Serializer):
    note = serializers.CharField()
    owner = Username(default=None, allow_null=True)


class Password(Serializer):
    password = serializers.CharField(trim_whitespace=False, max_length=1000)


class Split(Serializer):
    starts = serializers.ListField(
        child=serializers.IntegerField(),
        default=None,
        allow_null=True,
        help_text="The pages on which an invoice begins. By default, `proposed_split`.",
    )


class Bulk(Hold):
    action = serializers.ChoiceField(ACTIONS)
    ids = serializers.ListField(child=_id(), allow_empty=False, max_length=MAX_IDS)
    note = serializers.CharField(default="", help_text="For `reject` and `hold`.")
