"""Prints a tree as text that parses back to the same tree."""

import re
from contextlib import suppress

from fuzzydesk.filetypes import TYPE_NAMES
from fuzzydesk.query import tree
from fuzzydesk.query.lexer import QUOTES
from fuzzydesk.query.parser import parse


def to_text(node: tree.Node) -> str:
    match node:
        case tree.Or(children):
            return " OR ".join(map(to_text, children))
        case tree.And(children):
            return " AND ".join(_bracketed(child, tree.Or) for child in children)
        case tree.Not(child):
            return "NOT " + _bracketed(child, tree.And, tree.Or)
        case tree.Word(text) | tree.Wildcard(text):
            return text
        case tree.Prefix(text):
            return text + "*"
        case tree.Phrase(text):
            return f'"{text}"'
        case tree.Near(left, right, distance):
            return f"{to_text(left)} NEAR/{distance} {to_text(right)}"
        case tree.Required(term):
            return "+" + _marked(term)
        case tree.InField(term, prefix):
            return f"{prefix}:{_marked(term)}"
        case tree.Extension(values):
            return "ext:" + ",".join(values)
        case tree.OfType(types):
            return "type:" + ",".join(TYPE_NAMES[it].split()[0] for it in types)
        case tree.Folder(path):
            return f'dir:"{path}"' if re.search(r"[\s()|∧∨]", path) else f"dir:{path}"
        case tree.Size(text=text):
            return f"size:{text}"
        case tree.Modified(text=text):
            return f"date:{text}"


def text_term(text: str) -> tree.Text | tree.Near:
    """Any text as one term: itself if it is written as one, or else a phrase of its words."""
    with suppress(tree.QueryError):
        node = parse(text)
        if isinstance(node, tree.Text | tree.Near):
            return node
    return tree.Phrase(" ".join(re.sub(f"[{QUOTES}]", " ", text).split()))


def as_term(text: str) -> str:
    return to_text(text_term(text))


def _bracketed(node: tree.Node, *kinds: type) -> str:
    return f"({to_text(node)})" if isinstance(node, kinds) else to_text(node)


def _marked(term: tree.Text | tree.Near) -> str:
    # A mark is only syntax right before a word: `+.net` is text, `+(.net)` is not.
    text = _bracketed(term, tree.Near)
    return text if re.match(r'[\w("*]', text) else f"({text})"
