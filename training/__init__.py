"""Labelling, generated invoices, fitting and evaluation."""
