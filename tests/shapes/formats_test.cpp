#include "fuzz/parser_checks.h"

#include <QDir>
#include <QTest>

#include <cmath>
#include <random>

using namespace lucida;

namespace {

const QString seeds = LUCIDA_SOURCE_DIR "/tests/fuzz/seeds/";
const std::string square_points = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\n";

std::string seed(const QString& name) {
    QFile file(seeds + name);
    file.open(QFile::ReadOnly);
    return file.readAll().toStdString();
}

/// The area that faces +z, and that which faces away.
Vec2 areas(const Mesh& mesh) {
    Vec2 sum;
    for (const Triangle& triangle : mesh.triangles) {
        const auto at = [&](int corner) { return mesh.vertices[triangle[corner]].position; };
        const float area = cross(at(1) - at(0), at(2) - at(0)).z / 2;
        sum = sum + Vec2{max(area, 0.0F), max(-area, 0.0F)};
    }
    return sum;
}

bool covers(const Mesh& mesh, float area) { return std::abs(areas(mesh).x / area - 1) < 1e-4F && areas(mesh).y == 0; }

/// "line: cause", or nothing.
template <class Action>
QString refusal(Action action) {
    try {
        action();
    } catch (const FormatError& error) {
        return QString::number(error.line) + ": " + error.what();
    }
    return {};
}

Program compiled(std::string_view text) {
    return compile_formula(text, std::array<std::string_view, 2>{"x", "y"}, true);
}

float value_of(const Program& program, float x, float y) {
    Evaluator<Numbers> evaluator(program);
    evaluator.variable(0)[0] = x;
    evaluator.variable(1)[0] = y;
    return evaluator.run()[0];
}

}  // namespace

class FormatsTest : public QObject {
    Q_OBJECT

    std::mt19937 generator{11};

    float random(float low, float high) { return lerp(low, high, unit_float(static_cast<uint32_t>(generator()))); }

    std::string mutated(std::string bytes) {
        constexpr std::array pieces{"-1", "0", "4294967296", "1e39", "nan",  "\r",
                                    "\n", " ", "/",          "(",    "\\\n", "\xff\xff\xff\x7f"};
        for (auto edits = generator() % 3 + 1; edits > 0 && !bytes.empty(); --edits) {
            const std::size_t at = generator() % bytes.size();
            const auto kind = generator() % 8;
            if (kind == 0) bytes.resize(at);
            if (kind == 1) bytes.insert(at, bytes.substr(generator() % bytes.size(), 20));
            if (kind == 2 || kind == 3) bytes[at] = static_cast<char>(generator());
            if (kind >= 4) bytes.replace(at, generator() % 3, pieces[generator() % pieces.size()]);
        }
        return bytes;
    }

private slots:
    void obj_is_read_as_people_save_it_data() {
        QTest::addColumn<QByteArray>("text");
        const QByteArray clean = QByteArray::fromStdString(square_points + "f 1 2 3 4\n");
        const auto with = [&](const char* from, const char* to) { return QByteArray(clean).replace(from, to); };
        QTest::newRow("byte order mark") << "\xEF\xBB\xBF" + clean;
        QTest::newRow("CRLF") << with("\n", "\r\n");
        QTest::newRow("CR") << with("\n", "\r");
        QTest::newRow("tabs") << with(" ", " \t");
        QTest::newRow("comments") << with("\n", "# caf\xE9\n");
        QTest::newRow("continued") << with("2 3", "2\\\r\n3");
        QTest::newRow("spellings") << with("v 1 1 0", "v +1. 10E-1 1e-60");
        QTest::newRow("negative") << with("1 2 3 4", "-4 -3 -2 -1");
        QTest::newRow("stripped lists") << with("1 2 3 4", "1/1/1 2//2 3/3/ 4/0/0");
        QTest::newRow("faces first") << "f 1 2 3 4\n" + QByteArray::fromStdString(square_points);
    }

    void obj_is_read_as_people_save_it() {
        QFETCH(QByteArray, text);
        const Mesh mesh = read_obj(text.toStdString());
        QCOMPARE(mesh.vertices.size(), 4U);
        QVERIFY(covers(mesh, 4) && !mesh.has_uvs);
    }

    void obj_corners_keep_what_they_have() {
        Mesh mesh = read_obj(seed("obj/corners.obj"));
        finish(mesh);
        QVERIFY(covers(mesh, 4) && mesh.has_uvs && mesh.vertices[1].uv == (Vec2{1, 0}));
        for (const Vertex& vertex : mesh.vertices) QVERIFY(vertex.normal.z > 0.9999F);
        QVERIFY(mesh.attributes.at(0).values[0] == Color(1, 0, 0));
    }

    void errors_name_their_line_and_cause() {
        const auto obj = [](const std::string& text) { return refusal([&] { read_obj(text); }); };
        QVERIFY(obj(square_points + "f 1 2 9\nf 1 2 3").startsWith("5: vertex index 9 is out of range"));
        QVERIFY(obj(square_points + "f 0 1 2").contains("counted from 1"));
        QVERIFY(obj("\r\nv 1,5 0 0").startsWith("2: \"1,5\" is not a number"));
        QVERIFY(obj("v\xC2\xA0"
                    "1 2 3\n")
                    .contains("no-break space"));
        QVERIFY(obj("v 1 2\n").contains("missing"));
        QVERIFY(obj("\xFF\xFEv").contains("UTF-16"));
        QVERIFY(refusal([] { read_strands("0 0 0 1\n1 0 0 1\n\n", 4); }).startsWith("3: "));
    }

    /// Star-shaped about the origin, so their area is known; the first corner is anywhere.
    void concave_polygons_are_covered_exactly() {
        for (int round = 0; round < 300; ++round) {
            const int count = 4 + round % 40;
            const float turn = 2 * pi / static_cast<float>(count);
            std::vector<float> radii(count);
            for (float& radius : radii) radius = random(0.1F, 2);
            QString points;
            QString face = "f";
            float area = 0;
            for (int i = 0; i < count; ++i) {
                const float angle = turn * static_cast<float>(i);
                points += QString::asprintf("v %.9g %.9g 0\n", radii[i] * std::cos(angle), radii[i] * std::sin(angle));
                face += " " + QString::number(i + 1);
                area += radii[i] * radii[(i + 1) % count] * std::sin(turn) / 2;
            }
            QVERIFY(covers(read_obj((points + face).toStdString()), area));
        }
        const std::string hole = "v -.5 -.5 0\nv -.5 .5 0\nv .5 .5 0\nv .5 -.5 0\nf 1 2 3 4 1 5 6 7 8 5";
        QVERIFY(covers(read_obj(square_points + hole), 3));
    }

    void ply_layouts_give_the_same_mesh() {
        QVERIFY(covers(read_ply(seed("ply/big-endian.ply")), 2.6F));
        QCOMPARE(read_ply(seed("ply/strips.ply")).triangles, (std::vector<Triangle>{{0, 1, 4}, {4, 1, 3}, {1, 2, 3}}));
        const std::string text = seed("ply/attributes.ply");
        for (const char* ending : {"\n", "\r\n", "\r"}) {
            const Mesh mesh = read_ply(QByteArray::fromStdString(text).replace("\n", ending).toStdString());
            QVERIFY(covers(mesh, 3.6F) && mesh.has_uvs);
            QVERIFY(mesh.vertices[mesh.triangles[3][2]].uv == (Vec2{1, 1}));
            QCOMPARE(mesh.attributes.size(), 3U);
            QVERIFY(mesh.attributes[0].name == "vertex_heat" && mesh.attributes[0].values.back() == Color(2));
            QVERIFY(mesh.attributes[1].name == "vertex_color" &&
                    std::abs(mesh.attributes[1].values[0].g - 0.2159F) < 1e-3F);
            QVERIFY(mesh.attributes[2].name == "face_tag" &&
                    mesh.attributes[2].values == (std::vector<Color>{7, 7, 7, 8}));
        }
    }

    void false_claims_are_refused() {
        const QByteArray text = QByteArray::fromStdString(seed("ply/attributes.ply"));
        QVERIFY(refusal([&] {
                    read_ply(QByteArray(text).replace("vertex 5", "vertex 9000000000000000000").toStdString());
                }).contains("claims"));
        QVERIFY(refusal([&] { read_ply(text.chopped(4).toStdString()); }).contains("truncated"));
        const QByteArray flags_name_and_counts = QByteArray(5, 0) + QByteArray(16, 1);
        std::istringstream file(seed("serialized/two-meshes").substr(0, 4) +
                                qCompress(flags_name_and_counts).mid(4).toStdString());
        QVERIFY(refusal([&] { read_serialized(file, 0); }).contains("limit"));
    }

    void serialized_files_hold_several_meshes() {
        for (const char* name : {"serialized/two-meshes", "serialized/version-3"}) {
            std::istringstream file(seed(name));
            QVERIFY(read_serialized(file, 0).vertices[2].uv == (Vec2{0.5F, 0.5F}));
            file.clear();
            const Mesh second = read_serialized(file, 1);
            QVERIFY(covers(second, 0.5F) && !second.has_uvs);
            file.clear();
            QVERIFY(refusal([&] { read_serialized(file, 2); }).contains("shape_index 2"));
        }
    }

    void finish_weights_normals_by_angle_at_any_scale() {
        for (const float size : {1e-20F, 1.0F, 1e20F}) {
            // A cube's corner with one side cut in two, and a collapsed face.
            Mesh mesh{.vertices = {{}, {{size, 0, 0}}, {{0, size, 0}}, {{0, 0, size}}, {{size, size, 0}}},
                      .triangles = {{0, 1, 4}, {1, 1, 2}, {0, 4, 2}, {0, 2, 3}, {0, 3, 1}},
                      .attributes = {{"face_tag", true, {1, 2, 3, 4, 5}}}};
            finish(mesh);
            QVERIFY(length(mesh.vertices[0].normal - normalize(splat(1))) < 1e-5F);
            QVERIFY(mesh.attributes[0].values == (std::vector<Color>{1, 3, 4, 5}));
        }
    }

    void formulas_mean_what_they_say() {
        const std::map<std::string_view, double> expected{{"1 - x - y / 2 * 4", -7},
                                                          {"-x^2", -4},
                                                          {"2^x^y / x**-1", 512},
                                                          {"(-y)^3", -27},
                                                          {"y^0.5", std::sqrt(3.0)},
                                                          {"a = x + 1; a = a*a; a = y;", 6},
                                                          {"min(y, 7, x) + max(x, y)", 5},
                                                          {"mod(-x, y)", 1},
                                                          {"x", 2},
                                                          {"acos(1/x) + asin(-1/x) + atan2(y, y)", pi * 5 / 12},
                                                          {"ln(e^y) * tan(atan(x)) + floor(-1.5e0)", 4}};
        for (const auto& [text, value] : expected) {
            QVERIFY2(std::abs(value_of(compiled(text), 2, 3) / value - 1) < 1e-5, text.data());
        }
        QVERIFY(refusal([] { compiled("2x"); }).contains("letter 2"));
        QVERIFY(refusal([] { compiled("sqr(x)"); }).contains("did you mean \"sqrt\""));
        QVERIFY(refusal([] { compiled("sin(x, y)"); }).contains("2 arguments"));
        QVERIFY(refusal([] { compiled(std::string(100000, '(')); }).contains("limit"));
        QVERIFY(refusal([] { compiled(QByteArray("x+").repeated(100000).toStdString()); }).contains("limit"));
    }

    void ranges_hold_every_value() {
        for (const char* text : {"x*y - x^2", "x/y", "sin(3*x)", "cos(3*y)", "atan2(y, x)", "abs(x) + floor(y)",
                                 "exp(x) - log(y)", "sqrt(x) * min(x, y)", "max(x, -y)^3", "mod(x, 0.7)"}) {
            const Program program = compiled(text);
            Evaluator<Ranges> ranges(program);
            for (int round = 0; round < 2000; ++round) {
                std::array<float, 2> point{};
                for (int axis = 0; axis < 2; ++axis) {
                    point[axis] = random(-3, 3);
                    ranges.variable(axis).low[0] = point[axis] - random(0, 0.5F);
                    ranges.variable(axis).high[0] = point[axis] + random(0, 0.5F);
                }
                const Ranges& range = ranges.run();
                const float value = value_of(program, point[0], point[1]);
                QVERIFY2(std::abs(clamp(value, range.low[0], range.high[0]) - value) <= 1e-5F * (1 + std::abs(value)),
                         text);
            }
        }
    }

    /// The seeds include what the fuzzers found.
    void damaged_files_are_read_or_refused() {
        const std::map<QString, bool (*)(std::string_view)> parsers{
            {"obj", checks::obj},         {"ply", checks::ply},         {"serialized", checks::serialized},
            {"strands", checks::strands}, {"formula", checks::formula}, {"vol", checks::vol}};
        for (const auto& [name, check] : parsers) {
            std::array<int, 2> outcomes{};
            for (const QString& file : QDir(seeds + name).entryList(QDir::Files)) {
                const std::string bytes = seed(name + "/" + file);
                check(bytes);
                for (int round = 0; round < 3000; ++round) ++outcomes[check(mutated(bytes)) ? 1 : 0];
            }
            QVERIFY2(outcomes[0] > 0 && outcomes[1] > 0, qPrintable(name));
        }
    }
};

QTEST_APPLESS_MAIN(FormatsTest)
#include "formats_test.moc"
