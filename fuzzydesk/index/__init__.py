"""Which files hold a word, and where? The only package that imports Whoosh."""

import warnings

# Whoosh predates these two checks, which Python makes whenever it compiles its source.
warnings.filterwarnings("ignore", r".*invalid escape sequence", module=".*whoosh")
warnings.filterwarnings("ignore", r'"is( not)?" with .*literal', module=".*whoosh")
