"""A recursive-descent parser.

any   = all { OR all }
all   = unary { [AND] unary }
unary = (NOT | "+" | prefix ":") unary | "(" any ")" | filter | text [NEAR text]
"""

from collections.abc import Callable, Iterable
from functools import partial

from fuzzydesk.query.lexer import Token, TokenType, tokenize
from fuzzydesk.query.tree import (
    And,
    Filter,
    InField,
    Near,
    Node,
    Not,
    Or,
    QueryError,
    Required,
    Text,
)

MAX_DEPTH = 100
MAX_LENGTH = 200_000


def parse(query: str) -> Node:
    if len(query) > MAX_LENGTH:
        raise QueryError(f"A query may have up to {MAX_LENGTH:,} characters", MAX_LENGTH)
    return _Parser(query).parse()


def join(group: type[And] | type[Or], nodes: Iterable[Node]) -> Node:
    """The flat form that `parse` gives: no group of one, and no AND directly inside an AND."""
    children: list[Node] = []
    for node in nodes:
        children += node.children if isinstance(node, group) else [node]
    return children[0] if len(children) == 1 else group(tuple(children))


def _restrict(mark: Callable[[Text | Near], Node], node: Node) -> Node:
    """Applies `+` or a field's prefix to every term of a group."""
    if isinstance(node, And | Or):
        return type(node)(tuple(_restrict(mark, child) for child in node.children))
    if isinstance(node, Not):
        return Not(_restrict(mark, node.child))
    if isinstance(node, Required):
        return mark(node.term)
    return mark(node) if isinstance(node, Text | Near) else node


class _Parser:
    def __init__(self, query: str) -> None:
        self._query = query
        self._unread = list(tokenize(query))[::-1]
        self._last: Token | None = None

    def parse(self) -> Node:
        if not self._unread:
            raise QueryError("There is no word to search for", 0, max(1, len(self._query)))
        node = self._any(0)
        if self._unread:
            raise self._error("This bracket was never opened", self._unread[-1])
        return node

    def _take(self, *kinds: TokenType) -> Token | None:
        if not self._unread or self._unread[-1].kind not in kinds:
            return None
        self._last = self._unread.pop()
        return self._last

    def _any(self, depth: int) -> Node:
        nodes = [self._all(depth)]
        while self._take(TokenType.OR):
            nodes.append(self._all(depth))
        return join(Or, nodes)

    def _all(self, depth: int) -> Node:
        nodes = [self._unary(depth)]
        while self._unread and self._unread[-1].kind not in (TokenType.OR, TokenType.CLOSE):
            self._take(TokenType.AND)
            nodes.append(self._unary(depth))
        return join(And, nodes)

    def _unary(self, depth: int) -> Node:
        if depth > MAX_DEPTH and self._last:
            raise self._error(f"A query may be nested up to {MAX_DEPTH} levels deep", self._last)
        if self._take(TokenType.NOT):
            return Not(self._unary(depth + 1))
        if self._take(TokenType.REQUIRED):
            return _restrict(Required, self._unary(depth + 1))
        if field := self._take(TokenType.FIELD):
            return _restrict(partial(InField, prefix=str(field.value)), self._unary(depth + 1))
        if opening := self._take(TokenType.OPEN):
            node = self._any(depth + 1)
            if not self._take(TokenType.CLOSE):
                raise self._error("This bracket is never closed", opening)
            return node
        token = self._take(TokenType.TEXT, TokenType.FILTER)
        if token and isinstance(token.value, Filter):
            return token.value
        if token and isinstance(token.value, Text):
            return self._near(token.value)
        raise self._missing_term()

    def _near(self, left: Text) -> Text | Near:
        near = self._take(TokenType.NEAR)
        if not near or not isinstance(near.value, int):
            return left
        right = self._take(TokenType.TEXT)
        if not right or not isinstance(right.value, Text):
            raise self._misplaced_near(near)
        return Near(left, right.value, near.value)

    def _missing_term(self) -> QueryError:
        found = self._unread[-1] if self._unread else None
        if found and found.kind is TokenType.NEAR:
            return self._misplaced_near(found)
        if found:
            return self._error(f"A word is missing before {self._source(found)}", found)
        assert self._last
        return QueryError(f"A word is missing after {self._source(self._last)}", len(self._query))

    def _misplaced_near(self, token: Token) -> QueryError:
        return self._error("NEAR joins two words or phrases, as in solar NEAR/5 panel", token)

    def _source(self, token: Token) -> str:
        return f"“{self._query[token.start : token.end]}”"

    @staticmethod
    def _error(message: str, token: Token) -> QueryError:
        return QueryError(message, token.start, token.end - token.start)
