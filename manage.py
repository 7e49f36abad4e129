#!/usr/bin/env python
"""The `mipt` command, for an environment that already has the requirements."""

from mipt_site.cli import main

if __name__ == "__main__":
    main()
