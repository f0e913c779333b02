"""The review page: an invoice beside its form. Its script is static/desk/desk.js."""
