/// Files that version 0.1.0 wrote must stay usable. Those in released/ come from stage.xml, with `options` and:
///
///     --spp 200 --checkpoint saved;   --spp 256 --shard 1/2 -o one.part, and 2/2;   --frames 1:1 -o frame#.exr

#include "cli/sandbox.h"

#include <lucida/plugin/registry.h>
#include <lucida/render/checkpoint.h>
#include <lucida/render/image.h>

#include <QTest>

using namespace lucida;
using namespace lucida::test;

class ReleasedTest : public QObject {
    Q_OBJECT

    const QString options = "--size 16x8 --aov albedo,normal,depth ";
    Registry registry;
    Sandbox box;

    Image developed(const QStringList& files) const {
        Accumulation sums(CheckpointReader(box.path(files[0])).layout);
        for (const QString& file : files) CheckpointReader(box.path(file)).add_to(sums);
        return sums.image();
    }

    /// In the colour of the image that the program wrote, and in every channel of the sums behind it.
    void expect_the_picture(const QString& written, const QStringList& sums) {
        const Image truth = developed({"truth"});
        const Image found = developed(sums);
        const Bitmap bitmap = read_bitmap(registry, box.path(written));
        QCOMPARE(found.channels, truth.channels);
        for (std::size_t channel = 0; channel < truth.channels.size(); ++channel) {
            float error = 0;
            for (int i = 0; i < 16 * 8; ++i) {
                const float value = found.at(i % 16, i / 16)[channel];
                error += std::abs(value - truth.at(i % 16, i / 16)[channel]) / (16 * 8);
                if (channel < 3) QVERIFY(std::abs(bitmap.floats[i].color[static_cast<int>(channel)] - value) < 1e-3F);
            }
            QVERIFY2(error < 0.006F, qPrintable(QString("%1: %2").arg(truth.channels[channel].c_str()).arg(error)));
        }
    }

private Q_SLOTS:
    void initTestCase() {
        std::filesystem::copy(LUCIDA_SOURCE_DIR "/tests/farm/released", box.path("."));
        EXPECT_EXIT(box.render(options + "--spp 1024 --checkpoint truth"), 0, "");
    }

    void a_checkpoint_resumes() {
        const Outcome rest = box.render(options + "--spp 256 --checkpoint saved -o a.exr --progress json --stats");
        EXPECT_EXIT(rest, 0, "");
        QCOMPARE(rest.events("statistics").value(0)["samples"].toInt(), 16 * 8 * (256 - 192));
        expect_the_picture("a.exr", {"saved"});
    }

    void parts_merge_with_each_other_and_with_new_ones() {
        EXPECT_EXIT(box.render(options + "--spp 256 --shard 2/2 -o new.part"), 0, "");
        for (const QString second : {"two.part", "new.part"}) {
            EXPECT_EXIT(box.run("merge one.part " + second + " -o merged.exr"), 0, "");
            expect_the_picture("merged.exr", {"one.part", second});
        }
    }

    void a_finished_frame_is_skipped() {
        QCOMPARE(box.render(options + "--frames 1:1 -o frame#.exr --progress json").events("skip").size(), 1);
    }
};

QTEST_GUILESS_MAIN(ReleasedTest)
#include "released_test.moc"
