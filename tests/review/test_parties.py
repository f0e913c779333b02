import pytest
from django.urls import reverse

from review import actions
from review.content import current_entry
from review.models import BankAccount, Company, Event, Policy, Supplier
from tests.review.seed import OTHER_IBAN, edited, flag_codes, fresh, seed

ADDRESS = {"seller_street": "Hafenstrasse 12", "seller_postcode": "20457", "seller_city": "Hamburg"}
CAPTIONS = "Invoice number Date Description Quantity Price Total Thank you for your business"
LETTERHEAD = "Hafenstrasse 12 20457 Hamburg post@nordlicht.example www.nordlicht.example"
NAMELESS = {"seller_name": None, "seller_tax_id": None}
NO_IDENTIFIERS = {"identifiers-TOTAL_FORMS": 0, "identifiers-INITIAL_FORMS": 0}


@pytest.fixture
def supplier(clerk):
    document = seed(text=[CAPTIONS, LETTERHEAD], **ADDRESS)
    entry = edited(document, ledger={"vendor_code": "V1", "expense_account": "6000"})
    return actions.accept(document, user=clerk, entry=entry).supplier


@pytest.mark.parametrize(
    "fields",
    [
        {"seller_name": "Renamed AG", "seller_tax_id": "136 695 976"},
        {"seller_name": "NORDLICHT PAPIER", "seller_tax_id": None},
        {**NAMELESS, "text": [LETTERHEAD]},
    ],
)
def test_a_supplier_is_recognised_and_brings_its_ledger_codes(supplier, fields):
    document = seed(**fields)
    assert document.supplier == supplier
    assert current_entry(document).ledger == {"vendor_code": "V1", "expense_account": "6000"}


def test_neither_its_account_nor_its_template_identifies_a_supplier(supplier):
    assert seed(text=[CAPTIONS, "DE89 3704 0044 0532 0130 00"], **NAMELESS).supplier is None


@pytest.mark.parametrize("placeholder", ["n/a", "-", "000000000"])
def test_a_placeholder_for_a_tax_id_identifies_no_one(clerk, placeholder):
    actions.accept(seed(seller_tax_id=placeholder), user=clerk)
    assert seed(seller_name="Other AS", seller_tax_id=placeholder).supplier is None


def test_waiting_invoices_gain_from_an_accept_unless_a_clerk_is_at_them(clerk, run_tasks):
    waiting, typed_in, open_one = (seed(text=[LETTERHEAD], **NAMELESS) for _ in range(3))
    actions.save_draft(typed_in, user=clerk, entry=edited(typed_in, order_id="1"))
    actions.claim(open_one, user=clerk)
    actions.accept(seed(text=[LETTERHEAD], **ADDRESS), user=clerk)
    run_tasks()
    names = [fresh(each).seller_name for each in (waiting, typed_in, open_one)]
    assert names == ["Nordlicht Papier GmbH", "", ""]
    assert fresh(waiting).revision > waiting.revision


def test_a_name_that_comes_from_the_pages_words_is_marked_as_a_guess(supplier):
    proposal = seed(text=[LETTERHEAD], confident=True, **NAMELESS).reading.proposal
    assert proposal.fields["seller_name"].derived
    assert not proposal.confident


def test_ledger_codes_follow_the_last_invoice_and_its_undoing(supplier, clerk):
    second = seed()
    actions.accept(second, user=clerk, entry=edited(second, ledger={"vendor_code": "V2"}))
    assert current_entry(seed()).ledger == {"vendor_code": "V2"}
    actions.undo(second, user=clerk)
    assert current_entry(seed()).ledger["vendor_code"] == "V1"


def test_our_own_company_is_not_taken_for_the_seller(supplier):
    document = seed(seller_name="Harbour Tools Ltd", buyer_name="Nordlicht Papier GmbH")
    proposal = document.reading.proposal
    assert proposal.text("seller_name") == "Nordlicht Papier GmbH"
    assert proposal.text("buyer_name") == "Harbour Tools Ltd"
    assert flag_codes(document) == ["parties_swapped"]


def test_undoing_forgets_only_the_name_that_this_invoice_brought(supplier, clerk):
    renamed = actions.accept(seed(seller_name="Typo AG"), user=clerk)
    assert seed(seller_name="Typo AG", seller_tax_id=None).supplier == supplier
    actions.undo(renamed, user=clerk)
    assert seed(seller_name="Typo AG", seller_tax_id=None).supplier is None
    assert Supplier.objects.get().name == "Nordlicht Papier GmbH"


def test_an_admin_enters_a_company_once(supplier, admin_client, run_tasks):
    document = seed(buyer_name="Sister ApS")
    assert document.flagged
    url, form = reverse("admin:review_company_add"), {"name": "Sister", **NO_IDENTIFIERS}
    admin_client.post(url, form)
    run_tasks()
    assert not fresh(document).flagged
    assert "goes by this already" in admin_client.post(url, form).text
    assert Company.objects.count() == 2


def test_an_admin_removes_a_company_but_no_supplier_with_accounts(supplier, admin_client):
    for model, status, left in ((Company, 302, 0), (Supplier, 403, 1)):
        url = reverse(
            f"admin:review_{model._meta.model_name}_delete", args=[model.objects.get().pk]
        )
        assert admin_client.post(url, {"post": "yes"}).status_code == status
        assert model.objects.count() == left


def test_an_admin_gives_a_supplier_another_name(db, admin_client):
    form = {
        "name": "Acme",
        **NO_IDENTIFIERS,
        "identifiers-TOTAL_FORMS": 1,
        "identifiers-0-kind": "name",
        "identifiers-0-text": "Acme Trading",
        "accounts-TOTAL_FORMS": 0,
        "accounts-INITIAL_FORMS": 0,
    }
    admin_client.post(reverse("admin:review_supplier_add"), form)
    assert seed(seller_name="ACME TRADING LTD").supplier.name == "Acme"


def test_an_admin_records_a_verification_and_can_withdraw_it(supplier, clerk, admin_client):
    actions.accept(seed(iban=OTHER_IBAN), user=clerk, confirm=["account_changed"])
    account = BankAccount.objects.get(trusted=False)
    url = reverse("admin:review_bankaccount_change", args=[account.pk])
    assert "required" in admin_client.post(url, {"verification": " "}).text
    admin_client.post(url, {"verification": "Phoned their accountant"})
    assert flag_codes(seed(iban=OTHER_IBAN)) == []
    assert "Phoned their accountant" in Event.objects.get(action="verified", actor="admin").note

    form = {"action": "distrust", "_selected_action": account.pk}
    admin_client.post(reverse("admin:review_bankaccount_changelist"), form)
    assert flag_codes(seed(iban=OTHER_IBAN)) == ["account_changed"]


@pytest.mark.parametrize("model", [Supplier, Company, BankAccount, Policy, Event])
def test_admin_pages_open_for_admins_alone(supplier, admin_client, clerk_client, model):
    name = f"admin:review_{model._meta.model_name}"
    change = reverse(f"{name}_change", args=[model.objects.first().pk])
    for url in (reverse(f"{name}_changelist") + "?q=a", change):
        assert admin_client.get(url, follow=True).status_code == 200
        assert "login" in clerk_client.get(url).url
