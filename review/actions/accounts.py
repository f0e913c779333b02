from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from review import history, queues
from review.actions.guards import require_admin, required_note
from review.models import BankAccount, Event


@transaction.atomic
def verify_account(account: BankAccount, *, user: User, how: str) -> None:
    """Record that an admin has checked the account with its supplier."""
    require_admin(user, "verify an account")
    account.verification = required_note(how, "Say how the account was checked.")
    account.trusted, account.verified_by, account.verified_at = True, user, timezone.now()
    account.save()
    note = f"{account.number} of {account.supplier}: {account.verification}"
    history.event(None, user, Event.Action.VERIFIED, note).save()
    queues.update_waiting(account.supplier_id)


@transaction.atomic
def distrust_account(account: BankAccount, *, user: User) -> None:
    """Have the account flagged from now on, until it is verified anew."""
    require_admin(user, "stop trusting an account")
    account.trusted, account.verified_by, account.verified_at = False, None, None
    account.verification = ""
    account.save()
    note = f"{account.number} of {account.supplier}"
    history.event(None, user, Event.Action.DISTRUSTED, note).save()
    queues.update_waiting(account.supplier_id)
