/// Colours for XML.
#pragma once

#include <QSyntaxHighlighter>

namespace lucida::editor {

class XmlHighlighter : public QSyntaxHighlighter {
public:
    using QSyntaxHighlighter::QSyntaxHighlighter;

protected:
    void highlightBlock(const QString& text) override;
};

}  // namespace lucida::editor
