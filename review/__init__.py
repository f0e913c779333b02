"""Documents on their way from upload to export, and the checks that they pass."""
