"""Colours a query, and underlines its mistake."""

from contextlib import suppress

from PySide6.QtGui import QColor, QFont, QSyntaxHighlighter, QTextCharFormat, QTextDocument

from fuzzydesk.gui.parts import utf16_length
from fuzzydesk.gui.theme import colours
from fuzzydesk.query.lexer import TokenType, tokenize
from fuzzydesk.query.tree import QueryError, Word

_COLOURED = 3000  # characters; more are never in sight


class QueryHighlighter(QSyntaxHighlighter):
    def __init__(self, document: QTextDocument) -> None:
        super().__init__(document)
        self.mistake: QueryError | None = None

    def highlightBlock(self, text: str) -> None:
        scheme = colours()
        with suppress(QueryError):
            for token in tokenize(text[:_COLOURED]):
                style = QTextCharFormat()
                if token.kind in (TokenType.OPEN, TokenType.CLOSE):
                    style.setForeground(QColor(scheme.muted))
                elif token.kind not in (TokenType.TEXT, TokenType.FILTER, TokenType.FIELD):
                    style.setForeground(QColor(scheme.accent))
                    style.setFontWeight(QFont.Weight.DemiBold)
                elif not isinstance(token.value, Word):
                    style.setForeground(QColor(scheme.related))
                self._mark(text, token.start, token.end, style)
        if self.mistake:
            style = QTextCharFormat()
            style.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
            style.setUnderlineColor(QColor(scheme.error))
            style.setForeground(QColor(scheme.error))
            start, stop = self.mistake.position, self.mistake.position + self.mistake.length
            if start >= len(text.rstrip()):  # something is missing after the last word
                start, stop = text.rstrip().rfind(" ") + 1, len(text.rstrip())
            self._mark(text, start, stop, style)

    def _mark(self, text: str, start: int, stop: int, style: QTextCharFormat) -> None:
        self.setFormat(utf16_length(text[:start]), utf16_length(text[start:stop]), style)
