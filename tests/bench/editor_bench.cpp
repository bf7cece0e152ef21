/// How quickly the editor answers: editor_bench [SCENE]. Without a scene, it makes one of 100,000 objects.
/// With SCENE SIDE SAMPLES, it only prints the seconds that a square viewport takes to those samples, and to save.
#include "editor/driver.h"
#include "model/placement.h"
#include "ui/theme.h"

#include <QScrollBar>

#include <fstream>
#include <random>

using namespace lucida;
using namespace lucida::editor;

namespace {

double milliseconds(const QElapsedTimer& clock) { return static_cast<double>(clock.nsecsElapsed()) * 1e-6; }

double resident_megabytes() {
    double size = 0;
    double pages = 0;
    std::ifstream("/proc/self/statm") >> size >> pages;
    return pages * 4096 / 1e6;
}

void report(const char* what, std::vector<double> times) {
    std::ranges::sort(times);
    printf("%-28s median %6.1f ms, 95th percentile %6.1f ms", what, times[times.size() / 2],
           times[times.size() * 95 / 100]);
}

void idle(int milliseconds) {
    QEventLoop loop;
    QTimer::singleShot(milliseconds, Qt::PreciseTimer, &loop, &QEventLoop::quit);
    loop.exec();
}

/// The longest time for which the UI thread did not get round to a timer.
class StallMeter {
public:
    StallMeter() {
        QObject::connect(&m_timer, &QTimer::timeout, [this] { tick(); });
        m_timer.start(2);
        m_clock.start();
    }

    double take() {
        tick();
        return std::exchange(m_longest, 0);
    }

private:
    void tick() {
        m_longest = std::max(m_longest, milliseconds(m_clock));
        m_clock.start();
    }

    QTimer m_timer;
    QElapsedTimer m_clock;
    double m_longest = 0;
};

std::string many_objects() {
    std::string xml =
        "<scene version=\"3.0.0\">\n    <emitter type=\"constant\"/>\n    <bsdf type=\"diffuse\" id=\"paint\"/>\n";
    for (int i = 0; i < 100'000; ++i) {
        xml += QString(
                   "    <shape type=\"sphere\" id=\"ball_%1\">\n        <point name=\"center\" value=\"%2, 0, %3\"/>\n"
                   "        <ref id=\"paint\"/>\n    </shape>\n")
                   .arg(i)
                   .arg(i % 316 * 3)
                   .arg(i / 316 * 3)
                   .toStdString();
    }
    return xml + "</scene>\n";
}

struct Bench {
    void show_new_picture() const {
        QEventLoop loop;
        QObject::connect(&driver.viewport, &Viewport::frame_shown, &loop, &QEventLoop::quit);
        while (!driver.viewport.current()) loop.exec();
        driver.viewport.repaint();
    }

    /// From the change to its first picture on the screen, at any stage of refining the one before.
    void measure(const char* what, const std::function<void()>& prepare, const std::function<void()>& change) {
        std::vector<double> times;
        int narrowest = 1 << 30;
        std::size_t most_made = 0;
        for (int round = 0; round < rounds; ++round) {
            prepare();
            idle(static_cast<int>(random() % 10 == 0 ? 900 : random() % 150));
            QElapsedTimer clock;
            clock.start();
            change();
            show_new_picture();
            times.push_back(milliseconds(clock));
            narrowest = std::min(narrowest, driver.viewport.frame().picture.width());
            most_made = std::max(most_made, driver.viewport.frame().scene->statistics().objects_made);
        }
        report(what, times);
        printf("; %d pixels wide or more; at most %zu objects made; longest stall %.0f ms\n", narrowest, most_made,
               stalls.take());
    }

    void select_any(Kind kind, const std::function<bool(const NodePtr&)>& suits) {
        std::vector<NodePtr> nodes = driver.session.index().top_level(kind);
        std::erase_if(nodes, std::not_fn(suits));
        driver.session.select({nodes.at(random() % nodes.size())->origin.element});
    }

    static NodePtr innermost(const NodePtr& material) {
        return material->child(Kind::material) ? innermost(material->child(Kind::material)) : material;
    }

    void recolor() {
        const Color color = static_cast<float>(random() % 100'000) / 100'000;
        driver.session.edit(
            "", [&](SceneEdit& edit) { edit.set(*innermost(driver.session.active()), "reflectance", color); });
    }

    void nudge() const {
        driver.session.edit("", [&](SceneEdit& edit) {
            Placement(catalog, driver.session.active()).move(edit, Matrix::translation({0.001, 0, 0}));
        });
    }

    void latencies() {
        const auto matte = [](const NodePtr& material) { return innermost(material)->type == "diffuse"; };
        measure(
            "camera move", [] {},
            [&] { driver.viewport.navigate([](Navigator& view) { view.look_around({0.001F, 0}); }); });
        measure("material edit", [&] { select_any(Kind::material, matte); }, [&] { recolor(); });
        measure(
            "object move", [&] { select_any(Kind::primitive, [](const NodePtr&) { return true; }); }, [&] { nudge(); });
    }

    void scrolling() const {
        auto& list = driver.find<QTableView>();
        std::vector<double> times;
        for (int step = 0; step < 200; ++step) {
            QElapsedTimer clock;
            clock.start();
            list.verticalScrollBar()->setValue(list.verticalScrollBar()->maximum() / 200 * step);
            list.viewport()->repaint();
            times.push_back(milliseconds(clock));
        }
        report("a page of the outliner", times);
        puts("");
    }

    void memory() {
        const auto matte = [](const NodePtr& material) { return innermost(material)->type == "diffuse"; };
        for (int edit = 0; edit <= 1000; ++edit) {
            select_any(edit % 2 == 0 ? Kind::primitive : Kind::material,
                       [&](const NodePtr& node) { return edit % 2 == 0 || matte(node); });
            edit % 2 == 0 ? nudge() : recolor();
            edit % 4 == 0 ? show_new_picture() : idle(1);
            if (edit % 200 == 0) printf("after %4d edits: %.0f MB\n", edit, resident_megabytes());
        }
    }

    Driver& driver;
    const Catalog& catalog;
    int rounds = 0;
    StallMeter stalls{};
    std::mt19937 random{1};
};

int time_scene(Driver& driver, const std::filesystem::path& scene, int samples) {
    QElapsedTimer clock;
    clock.start();
    driver.open(scene);
    Driver::wait_until([&] { return driver.viewport.frame().samples >= samples; });
    const double shown = milliseconds(clock);
    driver.window.storage().save_as(scene.string() + ".saved.xml");
    printf("%f %f\n", shown / 1000, (milliseconds(clock) - shown) / 1000);
    return 0;
}

}  // namespace

int main(int argc, char** argv) try {
    const Scratch home;
    for (const char* name : {"XDG_CONFIG_HOME", "XDG_DATA_HOME"}) qputenv(name, home.folder.path().toUtf8());
    if (!qEnvironmentVariableIsSet("QT_QPA_PLATFORM")) qputenv("QT_QPA_PLATFORM", "offscreen");
    const QApplication application(argc, argv);
    apply_theme(true);
    const bool given = argc > 1;
    const std::filesystem::path scene = given ? argv[1] : home.write("many.xml", many_objects());
    Registry registry;

    Driver driver(registry, {1920, 1100});
    driver.viewport.setFixedSize(1280, 720);
    if (argc == 4) driver.viewport.setFixedSize(std::stoi(argv[2]), std::stoi(argv[2]));
    idle(300);
    if (argc == 4) return time_scene(driver, scene, std::stoi(argv[3]));

    Bench bench{driver, driver.window.catalog(), given ? 40 : 10};
    QElapsedTimer clock;
    clock.start();
    driver.open(scene);
    printf("first picture after %.0f ms; longest stall %.0f ms\n", milliseconds(clock), bench.stalls.take());
    bench.latencies();
    given ? bench.memory() : bench.scrolling();
} catch (const std::exception& error) {
    fprintf(stderr, "%s\n", error.what());
    return 1;
}
