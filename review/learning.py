"""What an accepted invoice teaches about its sender and recipient, and taking that back."""

from django.db.models import Q

from extraction.invoice import Invoice
from review import keys, layouts, memory, queues, samples
from review.models import Acceptance, BankAccount, Document, Identifier, Party, PartyWord
from review.recognition import KEY_OF, ROLES, Side, known_as, recognise, telling_words


def learn(acceptance: Acceptance) -> None:
    """Only a person vouches for a new party or name, never an automatic accept."""
    invoice = acceptance.invoice
    # A sample's buyer must not become our company, or every real invoice would be flagged.
    if acceptance.document.sha256 in samples.hashes():
        return
    for side, role in ROLES.items():
        party = recognise(invoice, side)
        is_new = party is None
        if is_new and not acceptance.automatic:
            party = _new_party(invoice, side)
        if party is None:
            continue
        if _learn_identifiers(acceptance, party, side) or (
            side == "seller" and _is_news(acceptance, party)
        ):
            queues.update_waiting(party.pk if side == "seller" else None)
        if not acceptance.automatic:
            _learn_words(acceptance, party, side)
            if side == "seller":
                _learn_layout(acceptance, party)
        if role == Party.Role.SUPPLIER:
            _learn_accounts(acceptance, party, trusted=is_new)


def unlearn(document: Document) -> None:
    """Delete a document's acceptance, with all that it alone vouched for."""
    acceptance = document.acceptance
    identifiers = list(acceptance.identifiers.values_list("pk", flat=True))
    accounts = list(acceptance.accounts.values_list("pk", flat=True))
    acceptance.delete()
    unvouched = (
        Identifier.objects.filter(pk__in=identifiers, entered=False, acceptances=None),
        BankAccount.objects.filter(pk__in=accounts, verified_at=None, acceptances=None),
    )
    if sum(rows.delete()[0] for rows in unvouched):
        queues.update_waiting()
    elif document.supplier_id:
        queues.update_waiting(document.supplier_id)
    parties: dict[Side, Party | None] = {"seller": document.supplier, "buyer": document.company}
    for side, party in parties.items():
        if party:
            _relearn(party, side)
    document.supplier = document.company = None


def known_account(supplier: Party, field: str, key: str) -> BankAccount | None:
    accounts = list(supplier.accounts.order_by("-trusted"))
    for account in accounts:
        if account.key == key or (field == "bank_account" and keys.is_part_of(key, account.key)):
            return account
    return None


def _is_news(acceptance: Acceptance, supplier: Party) -> bool:
    """One more invoice that was read right is not worth weighing all waiting ones again."""
    if acceptance.automatic or acceptance.imported:
        return False
    return bool(acceptance.corrected) or len(memory.teachers(supplier.pk)) < memory.LESSONS


def _new_party(invoice: Invoice, side: Side) -> Party | None:
    name, tax_id = invoice.text(f"{side}_name"), invoice.text(f"{side}_tax_id")
    if not (keys.name_key(name) or keys.tax_key(tax_id)):
        return None
    return Party.objects.create(role=ROLES[side], name=name or tax_id or "", tax_id=tax_id or "")


def _learn_identifiers(acceptance: Acceptance, party: Party, side: Side) -> bool:
    """Returns whether any is new."""
    invoice, learned = acceptance.invoice, False
    for kind, key_of in KEY_OF.items():
        text = invoice.text(f"{side}_{kind}")
        if not text or not (key := key_of(text)):
            continue
        identifier = party.identifiers.filter(kind=kind, key=key).first()
        if identifier is None:
            # A name that another party has already goes on meaning that one.
            if acceptance.automatic or known_as(party.role, kind, text):
                continue
            identifier, learned = party.identifiers.create(kind=kind, key=key, text=text), True
            if kind == Identifier.Kind.TAX_ID and not party.tax_id:
                party.tax_id = text
                party.save(update_fields=["tax_id"])
        identifier.acceptances.add(acceptance)
    return learned


def _learn_words(acceptance: Acceptance, party: Party, side: Side) -> None:
    """A party's words are those of its last invoice, so they follow a change of address."""
    if not (page := acceptance.document.pages.first()):
        return
    words = telling_words(acceptance.invoice, side, page.read())
    if words != set(party.words.values_list("word", flat=True)):
        party.words.all().delete()
        PartyWord.objects.bulk_create(PartyWord(party=party, word=word) for word in words)


def _learn_layout(acceptance: Acceptance, supplier: Party) -> None:
    layouts.forget(supplier, keep=[pk for pk, _ in memory.teachers(supplier.pk)])
    if page := acceptance.document.pages.first():
        layouts.remember(acceptance, page.read())


def _learn_accounts(acceptance: Acceptance, supplier: Party, *, trusted: bool) -> None:
    invoice = acceptance.invoice
    for field, key in keys.accounts_of(invoice).items():
        account = known_account(supplier, field, key) or supplier.accounts.create(
            key=key, number=invoice.fields[field].value, trusted=trusted
        )
        acceptance.accounts.add(account)


def _relearn(party: Party, side: Side) -> None:
    identifiers = list(party.identifiers.order_by("pk"))
    if not identifiers:
        party.delete()
        return
    for kind, key_of in KEY_OF.items():
        left = {each.key: each.text for each in identifiers if each.kind == kind}
        if key_of(getattr(party, kind)) not in left:
            setattr(party, kind, next(iter(left.values()), ""))
    party.name = party.name or party.tax_id
    party.save()
    party.words.all().delete()
    theirs = Q(document__supplier=party) if side == "seller" else Q(document__company=party)
    if last := Acceptance.objects.filter(theirs, automatic=False).order_by("-pk").first():
        _learn_words(last, party, side)
