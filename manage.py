#!/usr/bin/env python
"""The `cloudscan` command, run from a checkout."""

from cloudscan_web.cli import main

if __name__ == "__main__":
    main()
