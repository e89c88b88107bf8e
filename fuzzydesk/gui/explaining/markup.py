"""A breakdown as rich text. Pictures are named `bar:…` and `venn:`, and links `link:N`."""

from PySide6.QtGui import QFontMetrics

from fuzzydesk.gui.explaining.venn import venn_size, venn_terms
from fuzzydesk.gui.parts import html
from fuzzydesk.gui.theme import colours
from fuzzydesk.results import wording
from fuzzydesk.results.hits import ComponentScore, Hit, Model, TermScore
from fuzzydesk.results.wording import number
from fuzzydesk.system.printable import counted

BAR_WIDTH, BAR_HEIGHT = 56, 9
_BARS = 4
_COMPONENTS = 8
_TERMS = 30
_APART = "padding-top:9px"
_ONE_LINE = "white-space:nowrap"


class Markup:
    def __init__(
        self, hit: Hit, model: Model, remark: str, metrics: QFontMetrics, unfolded: bool
    ) -> None:
        self.links: list[tuple[str, str]] = []  # a term and its related word
        self._model, self._metrics, self._unread = model, metrics, bool(hit.problem)
        components = sorted(hit.components, key=lambda component: -component.score)
        rows = self._arithmetic(hit, components) if unfolded else self._bars(components)
        table = f"<table width='100%' cellspacing='0' cellpadding='2'>{rows}</table>"
        self.text = self._summary(hit, remark, unfolded) + table

    def _bars(self, components: list[ComponentScore]) -> str:
        """One for each component; or if there is only one, for each of its terms."""
        if len(components) == 1:
            terms = components[0].telling_terms
            noun, bars = "term", [(it.text, it.membership, it.is_true) for it in terms]
        else:
            noun = "weaker way"
            bars = [
                (it.text, it.score, all(term.is_true for term in it.terms)) for it in components
            ]
        shown = bars if len(bars) <= _BARS else bars[: _BARS - 1]
        rows = [_cell(html(text[:120])) + self._bar(value, true) for text, value, true in shown]
        if len(bars) > len(shown):
            rows.append(_cell(_muted(f"and {counted(len(bars) - len(shown), f'other {noun}')}")))
        return "".join(f"<tr>{cells}</tr>" for cells in rows)

    def _bar(self, value: float, is_literal: bool) -> str:
        kind, text = "literal" if is_literal else "related", number(value)
        bar = _picture(f"bar:{kind}/{value:.3f}", BAR_WIDTH, BAR_HEIGHT)
        # Qt breaks a number that is wider than its cell, whatever the style says.
        width = round(self._metrics.horizontalAdvance(max(text, "0.000", key=len)) * 1.25) + 8
        return _cell(f"{bar}&#8203;", width=BAR_WIDTH) + _cell(text, align="right", width=width)

    def _arithmetic(self, hit: Hit, components: list[ComponentScore]) -> str:
        parts: list[str] = []
        parts += (self._component(part, len(components) > 1) for part in components[:_COMPONENTS])
        if len(components) > _COMPONENTS:
            parts.append(
                _line(
                    _muted(f"and {counted(len(components) - _COMPONENTS, 'weaker way')} to match")
                )
            )
        if len(components) > 1:
            parts.append(
                _line(f"<b>Together</b> &nbsp;{wording.sum_arithmetic(components, hit.score)}")
            )
        if any("⊕" in part for part in parts):
            parts.append(_line(f"<small>{_muted(wording.legend([hit]))}</small>"))
        return "".join(parts)

    @staticmethod
    def _summary(hit: Hit, remark: str, unfolded: bool) -> str:
        words = html(wording.sentence(hit)) + (f"<p>{html(remark)}</p>" if remark else "")
        cells = _cell(words, style="padding-right:10px")
        if unfolded and (terms := venn_terms(hit)):
            size = venn_size(len(terms))
            cells += _cell(_picture("venn:", size.width(), size.height()), width=size.width())
        return f"<table width='100%' cellpadding='2'><tr>{cells}</tr></table>"

    def _component(self, component: ComponentScore, one_of_several: bool) -> str:
        rows = []
        if one_of_several or len(component.terms) > 1:
            text = _cell(f"<b>{html(component.text[:300])}</b>", colspan=2, style=_APART)
            score = _cell(
                f"<b>{number(component.score)}</b>", align="right", style=f"{_APART}; {_ONE_LINE}"
            )
            rows.append(text + score)
        rows += map(self._term, component.terms[:_TERMS])
        if len(component.terms) > 1:
            product = _muted(wording.product_arithmetic(component))
            rows.append(_cell(product, colspan=3, align="right"))
        return "".join(f"<tr>{cells}</tr>" for cells in rows)

    def _term(self, term: TermScore) -> str:
        cause = _muted(wording.cause(term, self._model, self._unread))
        lines = [f"{html(term.text)} &nbsp;{cause}"]
        for label, via, rest in wording.via_lines(term):
            words = [
                f"{self._link(term, it.word)}&nbsp;{_muted(number(it.strength))}" for it in via
            ]
            if rest:
                words.append(f"{_muted('others')}&nbsp;{_muted(number(rest))}")
            lines.append(_muted(f"{label} ") + _muted(" ⊕ ").join(words))
        if arithmetic := wording.membership_arithmetic(term):
            lines.append(f"<small>{_muted(arithmetic)}</small>")
        text = _cell("<br>".join(lines), style="padding-left:10px")
        return text + self._bar(term.membership, term.is_true)

    def _link(self, term: TermScore, word: str) -> str:
        if self._model is Model.TEXTBOOK or not term.can_be_linked:
            return html(word)
        self.links.append((term.term, word))
        style = f"color:{colours().related}; text-decoration:none"
        return f"<a href='link:{len(self.links) - 1}' style='{style}'>{html(word)}</a>"


def _muted(text: str) -> str:
    return f"<span style='color:{colours().muted}'>{html(text)}</span>"


def _line(content: str) -> str:
    return f"<tr>{_cell(content, colspan=3, style=_APART)}</tr>"


def _cell(content: str, **attributes: object) -> str:
    written = "".join(f" {name}='{value}'" for name, value in attributes.items())
    return f"<td{written}>{content}</td>"


def _picture(source: str, width: int, height: int) -> str:
    return f"<img src='{source}' width='{width}' height='{height}'>"
