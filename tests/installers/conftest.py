import sys

from tests.desk import PROJECT

sys.path.append(str(PROJECT / "packaging"))  # scripts, which import each other by their bare names
