#include "ui/xml_highlighter.h"

#include "ui/theme.h"

#include <QRegularExpression>

namespace lucida::editor {

void XmlHighlighter::highlightBlock(const QString& text) {
    constexpr int in_comment = 1;
    constexpr qsizetype longest_coloured = 4000;
    const bool dark = theme_is_dark();
    const auto paint = [&](qsizetype start, qsizetype length, QRgb in_dark, QRgb in_light) {
        setFormat(static_cast<int>(start), static_cast<int>(length), QColor(dark ? in_dark : in_light));
    };
    static const QRegularExpression token(R"((</?\w+|/?>)|(\w+)\s*=|("[^"]*"|'[^']*'))");
    for (const QRegularExpressionMatch& match : token.globalMatch(text.left(longest_coloured))) {
        const int part = match.lastCapturedIndex();
        const qsizetype start = match.capturedStart(part);
        const qsizetype length = match.capturedLength(part);
        if (part == 1) paint(start, length, 0x7db1ff, 0x1f56b8);
        if (part == 2) paint(start, length, 0xa9b4c6, 0x5c6472);
        if (part == 3)
            match.capturedView().contains('$') ? paint(start, length, 0xd7a0f5, 0x8b36b8)
                                               : paint(start, length, 0xe5b97c, 0xa2520c);
    }
    setCurrentBlockState(0);
    bool open = previousBlockState() == in_comment;
    for (qsizetype at = open ? 0 : text.indexOf("<!--"); at >= 0; open = false) {
        const qsizetype close = text.indexOf("-->", open ? at : at + 4);
        paint(at, (close < 0 ? text.size() : close + 3) - at, 0x7f9a73, 0x4f7d43);
        if (close < 0) return setCurrentBlockState(in_comment);
        at = text.indexOf("<!--", close);
    }
}

}  // namespace lucida::editor
