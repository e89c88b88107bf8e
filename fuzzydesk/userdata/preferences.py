"""How the user likes the window. The index does not depend on any of it."""

from dataclasses import asdict, dataclass

from fuzzydesk.userdata import store
from fuzzydesk.userdata.home import Home


@dataclass(frozen=True, slots=True)
class Preferences:
    theme: str = "system"  # or "light" or "dark"
    quick_key: str = ""  # such as "Ctrl+Alt+Space"
    arithmetic: bool = False  # the breakdown is unfolded
    table: bool = False  # results are a compact table


def load_preferences(home: Home) -> Preferences:
    data, defaults = store.read(home.layout), asdict(Preferences())
    usable = (name for name, value in defaults.items() if isinstance(data.get(name), type(value)))
    return Preferences(**{name: data[name] for name in usable})


def save_preferences(home: Home, preferences: Preferences) -> None:
    store.update(home.layout, lambda _: asdict(preferences))
