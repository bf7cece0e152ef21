/// A text editor with line numbers, marked lines and a completion list. It keeps no undo history of its own.
#pragma once

#include "model/completion.h"
#include "ui/xml_highlighter.h"

#include <QCompleter>
#include <QPlainTextEdit>
#include <QStringListModel>

namespace lucida::editor {

class CodeView : public QPlainTextEdit {
    Q_OBJECT

public:
    CodeView();

    /// Lines count from 1. `first` to `last` are those of the selected object.
    void mark(std::vector<int> errors, int first, int last);
    const std::vector<int>& error_lines() const { return m_errors; }
    void go_to(int line);

    std::function<Completion()> completions;

protected:
    bool event(QEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void place_gutter();
    void paint_gutter();
    void offer_completions();

    XmlHighlighter m_highlighter;
    QWidget m_gutter;
    QStringListModel m_words;
    QCompleter m_completer;
    std::vector<int> m_errors;
    int m_first_selected = 0;
    int m_last_selected = 0;
};

}  // namespace lucida::editor
