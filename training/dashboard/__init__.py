"""How many invoices came in, and how much of them the clerks had to correct."""
