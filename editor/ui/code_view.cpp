#include "ui/code_view.h"

#include "ui/theme.h"

#include <QAbstractItemView>
#include <QFontDatabase>
#include <QPainter>
#include <QScrollBar>
#include <QTextBlock>

#include <algorithm>

namespace lucida::editor {

CodeView::CodeView() : m_highlighter(document()), m_gutter(this), m_completer(&m_words) {
    QFont fixed = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    fixed.setPointSizeF(font().pointSizeF());
    setFont(fixed);
    setTabStopDistance(4 * fontMetrics().horizontalAdvance(' '));
    setLineWrapMode(NoWrap);
    setUndoRedoEnabled(false);
    setAcceptDrops(false);
    m_gutter.installEventFilter(this);
    m_completer.setWidget(this);
    connect(&m_completer, qOverload<const QString&>(&QCompleter::activated), this,
            [this](const QString& word) { insertPlainText(word.mid(m_completer.completionPrefix().size())); });
    connect(this, &QPlainTextEdit::blockCountChanged, this, &CodeView::place_gutter);
    connect(this, &QPlainTextEdit::updateRequest, &m_gutter, qOverload<>(&QWidget::update));
}

void CodeView::mark(std::vector<int> errors, int first, int last) {
    m_errors = std::move(errors);
    m_first_selected = first;
    m_last_selected = last;
    QList<QTextEdit::ExtraSelection> marks;
    for (const int line : m_errors) {
        const QTextBlock block = document()->findBlockByNumber(line - 1);
        if (!block.isValid()) continue;
        QTextEdit::ExtraSelection& marked = marks.emplace_back(QTextEdit::ExtraSelection{QTextCursor(block), {}});
        marked.format.setBackground(QColor(error_color.red(), error_color.green(), error_color.blue(), 60));
        marked.format.setProperty(QTextFormat::FullWidthSelection, true);
    }
    setExtraSelections(marks);
    m_gutter.update();
}

void CodeView::go_to(int line) {
    const QTextBlock block = document()->findBlockByNumber(line - 1);
    if (!block.isValid()) return;
    setTextCursor(QTextCursor(block));
    verticalScrollBar()->setValue(line - 3);
}

bool CodeView::event(QEvent* event) {
    if (event->type() == QEvent::ShortcutOverride) {
        // Undo is the window's, for text and all other edits alike.
        const auto* key = static_cast<QKeyEvent*>(event);
        if (key->matches(QKeySequence::Undo) || key->matches(QKeySequence::Redo)) return false;
    }
    if (event->type() == QEvent::PaletteChange) m_highlighter.rehighlight();
    return QPlainTextEdit::event(event);
}

bool CodeView::eventFilter(QObject* watched, QEvent* event) {
    if (watched != &m_gutter || event->type() != QEvent::Paint) return QPlainTextEdit::eventFilter(watched, event);
    paint_gutter();
    return true;
}

void CodeView::resizeEvent(QResizeEvent* event) {
    QPlainTextEdit::resizeEvent(event);
    place_gutter();
}

void CodeView::place_gutter() {
    const int width = fontMetrics().horizontalAdvance(QString::number(std::max(blockCount(), 100))) + 16;
    if (viewportMargins().left() != width) setViewportMargins(width, 0, 0, 0);
    m_gutter.setGeometry(contentsRect().left(), contentsRect().top(), width, contentsRect().height());
}

void CodeView::paint_gutter() {
    QPainter painter(&m_gutter);
    painter.fillRect(m_gutter.rect(), palette().base());
    for (QTextBlock block = firstVisibleBlock(); block.isValid(); block = block.next()) {
        const QRectF box = blockBoundingGeometry(block).translated(contentOffset());
        if (box.top() > height()) break;
        const int line = block.blockNumber() + 1;
        const bool wrong = std::ranges::find(m_errors, line) != m_errors.end();
        painter.setPen(wrong ? error_color : palette().placeholderText().color());
        painter.drawText(QRectF(0, box.top(), m_gutter.width() - 9, box.height()), Qt::AlignRight,
                         QString::number(line));
        if (line >= m_first_selected && line <= m_last_selected) {
            painter.fillRect(QRectF(m_gutter.width() - 4, box.top(), 2, box.height()), selection_color);
        }
    }
}

void CodeView::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    const bool enter = key == Qt::Key_Return || key == Qt::Key_Enter;
    if (m_completer.popup()->isVisible() && (enter || key == Qt::Key_Tab || key == Qt::Key_Escape))
        return event->ignore();
    if (key == Qt::Key_Space && event->modifiers() == Qt::ControlModifier) return offer_completions();
    if (enter && !isReadOnly()) {
        const QString line = textCursor().block().text().left(textCursor().positionInBlock());
        insertPlainText('\n' +
                        line.left(std::ranges::find_if_not(line, [](QChar c) { return c.isSpace(); }) - line.begin()));
        return ensureCursorVisible();
    }
    QPlainTextEdit::keyPressEvent(event);
    if (!event->text().isEmpty() && (event->text()[0].isPrint() || m_completer.popup()->isVisible())) {
        offer_completions();
    } else if (key != Qt::Key_Shift) {
        m_completer.popup()->hide();
    }
}

void CodeView::offer_completions() {
    const Completion offer = completions();
    m_words.setStringList(offer.words);
    m_completer.setCompletionPrefix(offer.typed);
    if (m_completer.completionCount() == 0 || offer.words.contains(offer.typed)) return m_completer.popup()->hide();
    m_completer.popup()->setFont(font());
    m_completer.popup()->setCurrentIndex(m_completer.completionModel()->index(0, 0));
    QRect place = cursorRect().translated(viewportMargins().left() - fontMetrics().horizontalAdvance(offer.typed), 0);
    place.setWidth(m_completer.popup()->sizeHintForColumn(0) + 30);
    m_completer.complete(place);
}

}  // namespace lucida::editor
