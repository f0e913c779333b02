"""The admin's pages on learning. They import no model code, which web processes never load."""

from training.admin import retrains, unfound, versions

__all__ = ["retrains", "unfound", "versions"]
