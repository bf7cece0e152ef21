/// The scene's files as text, in step both ways with the other views.
#pragma once

#include "ui/code_view.h"

#include <QComboBox>
#include <QLabel>
#include <QTimer>

namespace lucida::editor {

class XmlPane : public QWidget {
    Q_OBJECT

public:
    XmlPane(Session& session, const Catalog& catalog);

    void reveal(const Origin& origin);
    QSize sizeHint() const override { return {600, 220}; }

protected:
    void showEvent(QShowEvent* event) override;

private:
    const std::string& text() const { return m_session.document().files()[m_file].text; }
    std::size_t cursor_offset() const;
    void list_files();
    void show_file(std::size_t file);
    /// Brings the view a piece nearer to the document, so that a long file never holds up the window.
    void catch_up();
    void take_typing(int position, int added);
    void show_marks();
    void select_at_cursor();

    Session& m_session;
    QComboBox m_files;
    CodeView m_code;
    QLabel m_problem;
    QTimer m_catch_up;
    std::size_t m_file = 0;
    std::string m_shown;  ///< The bytes that the view stands for: the file's, or its first lines.
    int m_shown_lines = 1;
    int m_wanted_line = 0;
    bool m_syncing = false;
};

}  // namespace lucida::editor
