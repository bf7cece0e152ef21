#include "ui/welcome_page.h"

#include "model/convert.h"

#include <lucida/scene/resolve.h>

#include <QAction>
#include <QCoreApplication>
#include <QDir>
#include <QLabel>
#include <QPushButton>
#include <QVBoxLayout>

namespace lucida::editor {
namespace {

constexpr QSize example_size{200, 150};

QLabel* heading(const QString& text, double scale) {
    auto* label = new QLabel(text);
    QFont font = label->font();
    font.setPointSizeF(font.pointSizeF() * scale);
    label->setFont(font);
    return label;
}

}  // namespace

QString examples_folder() {
    const QDir programs(QCoreApplication::applicationDirPath());
    return QDir::cleanPath(programs.exists("../share/lucida/scenes") ? programs.filePath("../share/lucida/scenes")
                                                                     : LUCIDA_EXAMPLES);
}

WelcomePage::WelcomePage(Registry& registry, const QList<QAction*>& starts, const QStringList& recent_files)
    : m_thumbnails(registry, example_size * devicePixelRatioF(), 24), m_examples(m_thumbnails, example_size) {
    auto* left = new QVBoxLayout;
    left->addWidget(heading("Lucida", 2.8));
    left->addWidget(new QLabel(tr("Build, light and render a scene.")));
    left->addSpacing(20);
    for (QAction* action : starts) {
        auto* button = new QPushButton(action->icon(), ' ' + action->iconText());
        button->setMinimumSize(230, 36);
        connect(button, &QPushButton::clicked, action, &QAction::trigger);
        left->addWidget(button);
    }
    left->addSpacing(20);
    if (!recent_files.empty()) left->addWidget(heading(tr("Recent"), 1.3));
    for (const QString& file : recent_files) {
        const QFileInfo info(file);
        const QString name = fontMetrics().elidedText(info.dir().dirName() + '/' + info.fileName(), Qt::ElideLeft, 230);
        auto* link = new QLabel("<a href='.' style='text-decoration:none'>" + name.toHtmlEscaped() + "</a>");
        connect(link, &QLabel::linkActivated, this, [this, file] { emit recent_chosen(file); });
        left->addWidget(link);
    }
    left->addStretch();

    std::vector<Tile> tiles;
    for (const QFileInfo& file : QDir(examples_folder()).entryInfoList({"*.xml"}, QDir::Files)) {
        tiles.push_back({file.filePath(), title_of(file.baseName().replace('-', ' ').toStdString()), tr("Opens a copy"),
                         nullptr, [path = path_of(file.filePath())] {
                             Document document = Document::open(path);
                             return resolve(document);
                         }});
    }
    m_examples.set_tiles(std::move(tiles));
    m_examples.viewport()->setBackgroundRole(QPalette::Window);
    m_examples.setSpacing(4);
    m_examples.setFocusPolicy(Qt::TabFocus);
    const auto choose = [this](const QModelIndex& index) { emit example_chosen(m_examples.tile(index).key); };
    connect(&m_examples, &TileList::clicked, this, choose);
    auto* right = new QVBoxLayout;
    right->addSpacing(16);
    right->addWidget(heading(tr(" Examples"), 1.3));
    right->addWidget(&m_examples);

    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(64, 56, 32, 16);
    layout->addLayout(left);
    layout->addSpacing(56);
    layout->addLayout(right, 1);
}

void WelcomePage::hideEvent(QHideEvent* /*event*/) { m_thumbnails.clear(); }

}  // namespace lucida::editor
