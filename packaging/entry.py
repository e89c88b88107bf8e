"""The frozen program's first script."""

from fuzzydesk.__main__ import main

main()
