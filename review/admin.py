"""What admins manage: suppliers and their accounts, our companies, webhooks, the history."""

from typing import Any, cast

from django import forms
from django.contrib import admin, messages
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import URLPattern, path

from review import actions, queues, webhooks
from review.actions.guards import MAX_NOTE
from review.errors import ReviewError
from review.models import (
    BankAccount,
    Company,
    Delivery,
    Event,
    Identifier,
    Policy,
    Supplier,
    Webhook,
)
from review.recognition import KEY_OF, known_as
from review.suppliers import import_suppliers

ONE_LINE = forms.TextInput({"size": 60})


class ReadOnly:
    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


class IdentifierForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Identifier
        fields = ("kind", "text")
        widgets = {"text": ONE_LINE}


class IdentifierFormSet(forms.BaseInlineFormSet):  # type: ignore[type-arg]
    def clean(self) -> None:
        seen = set()
        for form in self.forms:
            data = getattr(form, "cleaned_data", {})
            if not form.has_changed() or data.get("DELETE") or not {"kind", "text"} <= set(data):
                continue
            kind, text = data["kind"], data["text"]
            form.instance.key, form.instance.entered = KEY_OF[kind](text), True
            if not form.instance.key:
                form.add_error("text", "This is too little to recognise anyone by.")
            elif other := known_as(self.instance.ROLE, kind, text):
                form.add_error("text", f"{other} goes by this already.")
            elif (kind, form.instance.key) in seen:
                form.add_error("text", "This is entered twice.")
            seen.add((kind, form.instance.key))


class Identifiers(admin.TabularInline):  # type: ignore[type-arg]
    model = Identifier
    form = IdentifierForm
    formset = IdentifierFormSet
    extra = 0
    verbose_name = "name or tax id"
    verbose_name_plural = "names and tax ids that it is recognised by"


class Accounts(ReadOnly, admin.TabularInline):  # type: ignore[type-arg]
    model = BankAccount
    fields = ("number", "trusted", "verified_by", "verified_at", "verification")
    can_delete = False
    show_change_link = True


class PartyForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        fields = ("name", "tax_id")
        widgets = {"name": ONE_LINE, "tax_id": ONE_LINE}

    def clean(self) -> None:
        for kind in set(self.changed_data) & set(KEY_OF):
            other = known_as(self.instance.ROLE, kind, self.cleaned_data.get(kind))
            if other and other.pk != self.instance.pk:
                self.add_error(kind, f"{other} goes by this already.")


@admin.register(Company)
class PartyAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    form = PartyForm
    inlines = [Identifiers]
    list_display = ("name", "tax_id")
    search_fields = ("name", "tax_id")
    ordering = ("name",)
    actions = None

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        obj.role = obj.ROLE
        obj.save()

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        for kind in form.changed_data:
            text = form.cleaned_data[kind]
            if key := KEY_OF[kind](text):
                entered = {"text": text, "entered": True}
                form.instance.identifiers.update_or_create(kind=kind, key=key, defaults=entered)
        queues.update_waiting()

    def delete_model(self, request: HttpRequest, obj: Any) -> None:
        obj.delete()
        queues.update_waiting()


@admin.register(Supplier)
class SupplierAdmin(PartyAdmin):
    inlines = [Identifiers, Accounts]

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        # Its next invoice would come from a new supplier, whose account nothing questions.
        return not (obj and obj.accounts.exists())

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.import_table)
        return [path("import/", view, name="review_supplier_import"), *super().get_urls()]

    def import_table(self, request: HttpRequest) -> HttpResponse:
        context = {**self.admin_site.each_context(request), "title": "Import suppliers"}
        for file in request.FILES.getlist("file")[:1]:
            try:
                context["report"] = import_suppliers(file, user=cast(User, request.user))
            except ReviewError as error:
                messages.error(request, error.message)
        return render(request, "admin/review/supplier/import.html", context)


class VerificationForm(forms.ModelForm):  # type: ignore[type-arg]
    verification = forms.CharField(
        label="How it was checked",
        max_length=MAX_NOTE,
        widget=ONE_LINE,
        help_text="Saving marks the account as verified. Ask the supplier through a contact that "
        "you already had, never one from the invoice in question.",
    )


@admin.register(BankAccount)
class BankAccountAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    form = VerificationForm
    fields = ("supplier", "number", "trusted", "verified_by", "verified_at", "verification")
    readonly_fields = fields[:-1]
    list_display = ("number", "supplier", "trusted", "verified_at")
    list_filter = ("trusted",)
    search_fields = ("number", "key", "supplier__name")
    ordering = ("trusted", "-pk")
    actions = ("distrust",)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def save_model(self, request: HttpRequest, obj: BankAccount, form: Any, change: bool) -> None:
        actions.verify_account(obj, user=cast(User, request.user), how=obj.verification)

    @admin.action(description="Stop trusting the selected accounts")
    def distrust(self, request: HttpRequest, accounts: QuerySet[BankAccount]) -> None:
        for account in accounts:
            actions.distrust_account(account, user=cast(User, request.user))


@admin.register(Policy)
class PolicyAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return redirect("admin:review_policy_change", Policy.load().pk)


@admin.register(Webhook)
class WebhookAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    list_display = ("url", "on_read", "on_accepted", "on_failed", "active")

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        # A new one's secret is drawn when it is saved.
        return ["secret"] if obj else []

    def response_add(self, request: HttpRequest, obj: Any, *args: Any, **kwargs: Any) -> Any:
        messages.success(request, "The webhook is on. Give its secret to the receiver.")
        return redirect("admin:review_webhook_change", obj.pk)


@admin.register(Delivery)
class DeliveryAdmin(ReadOnly, admin.ModelAdmin):  # type: ignore[type-arg]
    list_display = ("created_at", "event", "webhook", "state", "attempts", "last_attempt")
    list_filter = ("state", "event", "webhook")
    ordering = ("-pk",)
    actions = ("send_again",)

    def last_attempt(self, delivery: Delivery) -> str:
        return delivery.log.rstrip().rpartition("\n")[2]

    @admin.action(description="Send the selected deliveries again")
    def send_again(self, request: HttpRequest, deliveries: QuerySet[Delivery]) -> None:
        webhooks.send_again(deliveries)


@admin.register(Event)
class EventAdmin(ReadOnly, admin.ModelAdmin):  # type: ignore[type-arg]
    fields = ("at", "actor", "action", "document_id", "note", "changes")
    readonly_fields = fields
    list_display = fields[:-1]
    list_filter = ("action",)
    search_fields = ("actor", "note")
    ordering = ("-pk",)
    show_full_result_count = False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
