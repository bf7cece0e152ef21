#include "model/convert.h"
#include "ui/main_window.h"
#include "ui/theme.h"

#include <QApplication>
#include <QCommandLineParser>
#include <QSettings>

int main(int argc, char** argv) {
    using namespace lucida::editor;
    const QApplication application(argc, argv);
    QApplication::setOrganizationName("lucida");
    QApplication::setApplicationName("lucida-editor");
    QApplication::setApplicationVersion(LUCIDA_VERSION);

    QCommandLineParser parser;
    parser.setApplicationDescription("Build, light and render a scene.");
    parser.addHelpOption();
    parser.addVersionOption();
    parser.addOption({"plugin-dir", "Also look for plugins here, and reload them when they change.", "folder"});
    parser.addPositionalArgument("scene", "A scene to open, or a model to import.", "[scene]");
    parser.process(application);

    std::vector<std::filesystem::path> folders;
    for (const QString& folder : parser.values("plugin-dir")) folders.push_back(absolute(path_of(folder)));
    lucida::Registry registry(folders);
    apply_theme(QSettings().value("dark", true).toBool());
    MainWindow window(registry);
    window.show();
    window.start(parser.positionalArguments().value(0));
    return QApplication::exec();
}
