#include "ui/xml_pane.h"

#include "model/convert.h"
#include "ui/theme.h"

#include <QScopedValueRollback>
#include <QTextBlock>
#include <QVBoxLayout>

#include <algorithm>

namespace lucida::editor {
namespace {

constexpr std::size_t npos = std::string_view::npos;
constexpr std::size_t piece_bytes = 16'000;
constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

int count_lines(std::string_view text) { return static_cast<int>(std::ranges::count(text, '\n')); }

/// The offset of the line that is `lines` after the one at `from`, or npos.
std::size_t skip_lines(std::string_view text, std::size_t from, int lines) {
    for (; lines > 0 && from != npos; --lines) {
        from = text.find('\n', from);
        if (from != npos) ++from;
    }
    return from;
}

/// One block for each line: Qt would also break at these other characters.
QString displayed(std::string_view bytes) {
    QString text = qt(bytes).replace("\r\n", "\n").remove(QChar::ByteOrderMark);
    for (const char16_t breaker : {u'\r', u'\u2029', u'\ufdd0', u'\ufdd1'})
        text.replace(QChar(breaker), QChar::ReplacementCharacter);
    return text;
}

}  // namespace

XmlPane::XmlPane(Session& session, const Catalog& catalog) : m_session(session) {
    m_problem.setTextFormat(Qt::PlainText);
    m_problem.setWordWrap(true);
    m_problem.setMargin(4);
    QPalette colors;
    colors.setColor(QPalette::WindowText, error_color);
    m_problem.setPalette(colors);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(2);
    layout->addWidget(&m_files);
    layout->addWidget(&m_code);
    layout->addWidget(&m_problem);

    m_code.completions = [this, &catalog] { return complete(m_session, catalog, m_file, cursor_offset()); };
    m_catch_up.setSingleShot(true);
    connect(&m_catch_up, &QTimer::timeout, this, &XmlPane::catch_up);
    // The view reports changes even as it is destroyed, so these two end earlier, with the timer.
    connect(m_code.document(), &QTextDocument::contentsChange, &m_catch_up,
            [this](int position, int /*removed*/, int added) { take_typing(position, added); });
    connect(&m_code, &QPlainTextEdit::cursorPositionChanged, &m_catch_up, [this] { select_at_cursor(); });
    connect(&m_files, &QComboBox::activated, this, &XmlPane::show_file);
    connect(&session, &Session::opened, this, [this] { show_file(0); });
    connect(&session, &Session::changed, this, [this] {
        list_files();
        catch_up();
    });
    connect(&session, &Session::problems_changed, this, &XmlPane::show_marks);
    connect(&session, &Session::selection_changed, this, [this] {
        if (const NodePtr node = m_session.active(); node && !m_syncing) reveal(node->origin);
        show_marks();
    });
    list_files();
    show_marks();
}

void XmlPane::showEvent(QShowEvent* /*event*/) { catch_up(); }

void XmlPane::list_files() {
    QStringList names;
    for (const SourceFile& file : m_session.document().files()) names << qt_path(file.path->filename());
    m_files.setVisible(names.size() > 1);
    if (names.size() == m_files.count() && names[0] == m_files.itemText(0)) return;
    m_files.clear();
    m_files.addItems(names);
    m_files.setCurrentIndex(static_cast<int>(m_file));
}

void XmlPane::show_file(std::size_t file) {
    m_file = file;
    m_files.setCurrentIndex(static_cast<int>(file));
    {
        const QScopedValueRollback guard(m_syncing, true);
        m_code.clear();
    }
    m_shown.clear();
    m_shown_lines = 1;
    m_wanted_line = 0;
    catch_up();
}

void XmlPane::reveal(const Origin& origin) {
    const Document& document = m_session.document();
    const bool known = document.contains(origin.element);
    const auto named = std::ranges::find(document.files(), origin.file, &SourceFile::path);
    if (!known && named == document.files().end()) return;
    const std::size_t file = known ? document.file_of(origin.element) : named - document.files().begin();
    if (file != m_file) show_file(file);
    m_wanted_line = known ? document.extent(origin.element).line : origin.line;
    catch_up();
}

void XmlPane::catch_up() {
    if (m_syncing) return;
    m_code.setReadOnly(true);
    if (!isVisible() || visibleRegion().isEmpty()) return isVisible() ? m_catch_up.start(200) : void();
    const QScopedValueRollback guard(m_syncing, true);
    if (const std::string_view wanted = text(); wanted != m_shown) {
        // Whole lines from the first that differs: to the last that does if they are few, else one piece more.
        const Splice change = difference(m_session.document(), m_file, m_shown);
        const std::size_t begin = wanted.substr(0, change.offset).rfind('\n') + 1;
        const std::size_t reach = change.offset + std::min(change.length, piece_bytes);
        const std::size_t end = std::min(skip_lines(wanted, reach, 1), wanted.size());
        const bool whole = change.length <= piece_bytes;
        const std::size_t old_end = whole ? m_shown.size() - (wanted.size() - end) : m_shown.size();
        const int first = count_lines(wanted.substr(0, begin));
        const int old_lines = count_lines(std::string_view(m_shown).substr(begin, old_end - begin));

        QTextCursor cursor(m_code.document()->findBlockByNumber(first));
        if (old_end == m_shown.size()) {
            cursor.movePosition(QTextCursor::End, QTextCursor::KeepAnchor);
        } else {
            cursor.setPosition(m_code.document()->findBlockByNumber(first + old_lines).position(),
                               QTextCursor::KeepAnchor);
        }
        const int position = m_code.textCursor().position();
        cursor.insertText(displayed(wanted.substr(begin, end - begin)));
        cursor.setPosition(std::min(position, m_code.document()->characterCount() - 1));
        if (m_code.hasFocus() || m_shown.empty()) m_code.setTextCursor(cursor);
        m_shown.replace(begin, old_end - begin, wanted.substr(begin, end - begin));
        m_shown_lines = m_code.blockCount();
    }
    const bool complete = m_shown.size() == text().size();
    m_code.setReadOnly(!complete);
    if (m_wanted_line > 0 && (complete || m_wanted_line + 50 < m_shown_lines))
        m_code.go_to(std::exchange(m_wanted_line, 0));
    complete ? show_marks() : m_catch_up.start(1);
}

void XmlPane::take_typing(int position, int added) {
    if (m_syncing) return;
    const QScopedValueRollback guard(m_syncing, true);
    const QTextDocument& shown = *m_code.document();
    const QTextBlock first = shown.findBlock(position);
    const QTextBlock last = shown.findBlock(std::min(position + added, shown.characterCount() - 1));
    const int old_lines = last.blockNumber() - first.blockNumber() + 1 - (shown.blockCount() - m_shown_lines);
    m_shown_lines = shown.blockCount();

    std::size_t begin = skip_lines(m_shown, 0, first.blockNumber());
    const std::size_t end = std::min(skip_lines(m_shown, begin, old_lines), m_shown.size());
    if (begin == 0 && m_shown.starts_with(byte_order_mark)) begin = byte_order_mark.size();
    const bool windows = std::string_view(m_shown).substr(0, m_shown.find('\n')).ends_with('\r');
    QString lines;
    for (QTextBlock block = first; block.isValid() && block.blockNumber() <= last.blockNumber(); block = block.next()) {
        lines += block.next().isValid() ? block.text() + '\n' : block.text();
    }
    // Colouring is reported as a change too.
    if (lines == displayed(std::string_view(m_shown).substr(begin, end - begin))) return;
    m_shown.replace(begin, end - begin, (windows ? lines.replace('\n', "\r\n") : lines).toStdString());
    m_session.edit_text(tr("Typing"), {difference(m_session.document(), m_file, m_shown)});
}

std::size_t XmlPane::cursor_offset() const {
    const QTextCursor cursor = m_code.textCursor();
    const std::size_t line = std::min(skip_lines(m_shown, 0, cursor.blockNumber()), m_shown.size());
    return std::min<std::size_t>(line + cursor.block().text().left(cursor.positionInBlock()).toUtf8().size(),
                                 m_shown.size());
}

void XmlPane::show_marks() {
    const Document& document = m_session.document();
    const std::vector<Problem> problems = m_session.problems();
    std::vector<int> lines;
    for (const Problem& problem : problems) {
        if (problem.origin.file && *problem.origin.file == *document.files()[m_file].path)
            lines.push_back(problem.origin.line);
    }
    m_problem.setVisible(!problems.empty());
    if (!problems.empty()) m_problem.setText(describe(problems[0]));
    const ElementId active = m_session.selection().empty() ? ElementId::none : m_session.selection().back();
    if (!document.contains(active) || document.file_of(active) != m_file) return m_code.mark(std::move(lines), 0, 0);
    const int first = document.extent(active).line;
    m_code.mark(std::move(lines), first, first + count_lines(XmlEdit(document).source(active)));
}

void XmlPane::select_at_cursor() {
    if (m_syncing || !m_code.hasFocus() || !m_session.resolves()) return;
    const QScopedValueRollback guard(m_syncing, true);
    const std::size_t offset = cursor_offset();
    for (const Extent& extent : m_session.document().files()[m_file].elements) {
        if (extent.begin > offset) return;
        if (offset <= extent.end && m_session.index().find(extent.id)) return m_session.select({extent.id});
    }
}

}  // namespace lucida::editor
