from hypothesis import settings

# The same examples on every run, however busy the machine is.
seeded = settings(max_examples=200, deadline=None, derandomize=True, database=None)
