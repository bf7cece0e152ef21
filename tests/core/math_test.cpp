#include "samplers/sobol_points.h"

#include <QTest>

#include <cmath>
#include <set>

namespace lucida::test {
namespace {

template <class Error>
double worst(float from, float to, const Error& error) {
    double largest = 0;
    for (int i = 0; i <= 20000; ++i)
        largest = std::max(largest, std::abs(error(lerp(from, to, static_cast<float>(i) / 20000))));
    return largest;
}

}  // namespace

class MathTest : public QObject {
    Q_OBJECT

private slots:
    void inline_functions_agree_with_the_library() {
        QVERIFY(worst(-80, 80, [](float x) { return exp(x) / std::exp(double{x}) - 1; }) < 5e-7);
        QVERIFY(worst(1e-3F, 50, [](float x) { return log(x) - std::log(double{x}); }) < 1e-6);
        QVERIFY(worst(0, 1, [](float x) { return pow(x, 30.0F) - std::pow(double{x}, 30); }) < 1e-6);
        QVERIFY(worst(-30, 30, [](float x) { return sin(x) - std::sin(double{x}); }) < 5e-7);
        QVERIFY(worst(-30, 30, [](float x) { return cos(x) - std::cos(double{x}); }) < 5e-7);
        QVERIFY(worst(-1, 1, [](float x) { return acos(x) - std::acos(double{x}); }) < 1e-6);
        QVERIFY(worst(-9, 9, [](float y) { return atan2(y, -0.7F) - std::atan2(double{y}, double{-0.7F}); }) < 1e-6);
        QVERIFY(worst(-5, 5, [](float x) { return erf(x) - std::erf(double{x}); }) < 1e-6);
    }

    void sobol_points_fill_every_elementary_interval() {
        for (uint32_t stream = 0; stream < 20; ++stream) {
            for (int columns = 1; columns <= 256; columns *= 2) {
                const auto cell = [](float x, int count) { return static_cast<int>(x * static_cast<float>(count)); };
                std::set<std::pair<int, int>> cells;
                std::set<int> choices;
                std::set<int> extras;
                for (uint32_t index = 0; index < 256; ++index) {
                    const Random point = SobolPoints::sample(hash(stream, 1), index);
                    cells.emplace(cell(point.direction.x, columns), cell(point.direction.y, 256 / columns));
                    choices.insert(cell(point.choice, 256));
                    extras.insert(cell(point.extra, 256));
                }
                QCOMPARE(cells.size() + choices.size() + extras.size(), 3 * 256U);
            }
        }
    }

    void sobol_streams_are_uniform_and_unrelated() {
        constexpr int streams = 40000;
        double product = 0;
        double own_product = 0;
        for (uint32_t stream = 0; stream < streams; ++stream) {
            const Random point = SobolPoints::sample(hash(stream, 1), 5);
            product += point.direction.x * SobolPoints::sample(hash(stream, 2), 5).direction.x;
            own_product += point.direction.x * point.direction.y * point.choice * point.extra;
        }
        QVERIFY(std::abs(product / streams - 0.25) < 0.004);
        QVERIFY(std::abs(own_product / streams - 0.0625) < 0.002);
    }
};

}  // namespace lucida::test

QTEST_GUILESS_MAIN(lucida::test::MathTest)
#include "math_test.moc"
