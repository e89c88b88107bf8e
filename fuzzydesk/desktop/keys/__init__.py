"""A global key. Each system is asked for that one key, so that no other is ever seen."""

import re
from collections.abc import Callable
from string import ascii_uppercase, digits
from typing import NamedTuple, Protocol

MODIFIERS = ("Ctrl", "Alt", "Shift", "Meta")  # on macOS, Ctrl is ⌘ and Meta is Control
_FUNCTION_KEYS = [f"F{number}" for number in range(1, 21)]
# By Qt's name, the one that X11 and the portal use.
KEYSYMS = {
    "Space": "space",
    **{key: key.lower() for key in ascii_uppercase + digits},
    **{key: key for key in _FUNCTION_KEYS},
}
TAKEN = "Another program has this key. Choose another."


class Combination(NamedTuple):
    modifiers: tuple[str, ...]
    key: str

    @classmethod
    def parse(cls, text: str) -> "Combination":
        """From a text such as "Ctrl+Alt+Space". Raises ValueError with a message for the user."""
        *modifiers, key = re.split(r"\+(?=.)", text)
        if key not in KEYSYMS or not set(modifiers) <= set(MODIFIERS):
            raise ValueError("Choose Space, a letter, a digit or a function key.")
        if key not in _FUNCTION_KEYS and set(modifiers) <= {"Shift"}:
            raise ValueError("That key is needed for typing. Hold a modifier other than Shift.")
        if len(key) == 1 and modifiers in (["Ctrl"], ["Alt"]):
            raise ValueError("Programs need that key for their commands. Hold one more modifier.")
        return cls(tuple(it for it in MODIFIERS if it in modifiers), key)

    def mask(self, *bits: int) -> int:
        """`bits` are a system's own, in the order of `MODIFIERS`."""
        return sum(bit for name, bit in zip(MODIFIERS, bits, strict=True) if name in self.modifiers)


class Events(NamedTuple):
    """A listener may call these on any thread."""

    pressed: Callable[[str], None]  # with a token for taking the focus, if the system gives one
    bound: Callable[[str], None]  # with the key's description, if the desktop chose it
    failed: Callable[[str], None]  # with a message for the user


class Listener(Protocol):
    def close(self) -> None:
        """Gives the key back."""
