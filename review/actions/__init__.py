"""Each thing that a person can do to a document, as one function that pages and API share."""

from review.actions.accepting import accept, undo, void
from review.actions.accounts import distrust_account, verify_account
from review.actions.claims import claim, claim_next, skip, unclaim
from review.actions.editing import key_by_hand, save_draft
from review.actions.files import split, unlock
from review.actions.many import bulk
from review.actions.triage import delete, hold, reject, release, retry

__all__ = [
    "accept",
    "bulk",
    "claim",
    "claim_next",
    "delete",
    "distrust_account",
    "hold",
    "key_by_hand",
    "reject",
    "release",
    "retry",
    "save_draft",
    "skip",
    "split",
    "unclaim",
    "undo",
    "unlock",
    "verify_account",
    "void",
]
