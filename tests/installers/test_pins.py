import re
import tomllib

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.desk import PROJECT


def test_every_dependency_is_pinned_within_its_range():
    """The build installs nothing but the pins."""
    project = tomllib.loads((PROJECT / "pyproject.toml").read_text("utf-8"))["project"]
    pins = re.findall(r"^(\S+)==(\S+)", (PROJECT / "packaging/requirements.txt").read_text(), re.M)
    declared = project["dependencies"] + project["optional-dependencies"]["build"]
    for required in map(Requirement, declared):
        versions = [version for name, version in pins if name == canonicalize_name(required.name)]
        assert versions, f"{required} is not pinned: see docs/building.md"
        assert all(version in required.specifier for version in versions), required
