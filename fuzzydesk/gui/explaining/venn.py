"""A Venn diagram of a query with two or three terms, with one file's memberships."""

from itertools import product

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QImage, QPainter, QPainterPath, QPen

from fuzzydesk.gui.parts import scaled_font
from fuzzydesk.gui.theme import colours
from fuzzydesk.results.hits import Hit, TermScore
from fuzzydesk.results.wording import number
from fuzzydesk.system.printable import printable

_WIDTH, _RADIUS = 168, 33
_CENTRES = {2: [(-19, 0), (19, 0)], 3: [(-19, 0), (19, 0), (0, 31)]}
_NUMBERS = {2: [(-34, 0), (34, 0)], 3: [(-34, -6), (34, -6), (0, 48)]}


def venn_terms(hit: Hit) -> list[TermScore]:
    """Each term as the file's best component has it; none unless there are two or three."""
    components = sorted(hit.components, key=lambda component: -component.score)
    best = {term.term: term for component in reversed(components) for term in component.terms}
    order = dict.fromkeys(term.term for component in hit.components for term in component.terms)
    return [best[name] for name in order] if len(order) in _CENTRES else []


def shaded_regions(hit: Hit) -> list[tuple[bool, ...]]:
    """For each region in which the query is true, whether it is inside each term's circle."""
    names = [term.term for term in venn_terms(hit)]
    return [
        inside
        for inside in product((True, False), repeat=len(names))
        if any(
            all(inside[names.index(t.term)] != t.negated for t in c.terms) for c in hit.components
        )
    ]


def venn_size(terms: int) -> QSize:
    return QSize(_WIDTH, 98 if terms == 2 else 144)


def draw_venn(image: QImage, hit: Hit, font: QFont) -> None:
    terms, scheme = venn_terms(hit), colours()
    middle = QPointF(_WIDTH / 2, 24 + _RADIUS)
    everything = QPainterPath()
    everything.addRoundedRect(QRectF(1, 1, _WIDTH - 2, venn_size(len(terms)).height() - 2), 6, 6)
    circles = [QPainterPath() for _ in terms]
    for circle, (x, y) in zip(circles, _CENTRES[len(terms)], strict=True):
        circle.addEllipse(middle + QPointF(x, y), _RADIUS, _RADIUS)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        shade = QColor(scheme.accent)
        shade.setAlpha(90)
        for inside in shaded_regions(hit):
            region = everything
            for circle, within in zip(circles, inside, strict=True):
                region = region.intersected(circle) if within else region.subtracted(circle)
            painter.fillPath(region, shade)
        painter.strokePath(everything, QPen(QColor(scheme.line)))
        for circle in circles:
            painter.strokePath(circle, QPen(QColor(scheme.muted)))
        painter.setFont(small := scaled_font(font, 0.88))
        names = [QRectF(5, 4, _WIDTH / 2 - 8, 18), QRectF(_WIDTH / 2 + 3, 4, _WIDTH / 2 - 8, 18)]
        names.append(QRectF(5, 123, _WIDTH - 10, 18))
        for term, name, (x, y) in zip(terms, names, _NUMBERS[len(terms)], strict=False):
            painter.setPen(QColor(scheme.muted))
            text = QFontMetrics(small).elidedText(
                printable(term.term), Qt.TextElideMode.ElideRight, int(name.width())
            )
            painter.drawText(name, Qt.AlignmentFlag.AlignCenter, text)
            painter.setPen(QColor(scheme.text))
            value = 1 - term.membership if term.negated else term.membership
            box = QRectF(middle.x() + x - 20, middle.y() + y - 9, 40, 18)
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, number(round(value, 2)))
