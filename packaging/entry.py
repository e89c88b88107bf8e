"""The frozen program's first script."""

import sys
from importlib import import_module
from pkgutil import walk_packages

from fuzzydesk.__main__ import main

if sys.argv[1:] == ["--load-readers"]:  # for `trial.py`: else each loads only for its format
    for module in walk_packages(import_module("fuzzydesk.extract").__path__, "fuzzydesk.extract."):
        print(import_module(module.name).__name__)
else:
    main()
