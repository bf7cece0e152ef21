/// Real processes: stopped, killed, starved of disk, and shared out.

#include "cli/sandbox.h"

#include <lucida/render/denoise.h>

#include <QElapsedTimer>
#include <QTest>
#include <QThread>

#include <csignal>
#include <random>

using namespace lucida;
using namespace lucida::test;

namespace {

/// Two ranks that talk through shared memory and loopback. Each leaves its process id in the file pid.RANK.
QStringList two_ranks() {
    return QProcess::splitCommand(
               u"mpirun -n 2 --host localhost:2 --allow-run-as-root --oversubscribe --bind-to none --mca plm isolated "
               "--mca pml ob1 --mca btl self,vader --mca oob_tcp_if_include lo sh -c")
           << R"(echo $$ > pid.$OMPI_COMM_WORLD_RANK; exec "$0" "$@")";
}

/// Writes fail past 4 kB.
const QStringList file_size_limit{"sh", "-c", R"(ulimit -f 8; exec "$0" "$@")"};

/// Moves the folder's files to a file system with 4 kB free, in a mount namespace of its own, and afterwards back.
const QStringList full_disk{"unshare", "--map-root-user", "--mount", "sh", "-c", R"(
    move_files() { find "$1" -maxdepth 1 -type f -exec mv -t "$2" {} +; }
    mkdir -p disk && mount -t tmpfs -o size=4m tmpfs disk && move_files . disk && cd disk || exit 99
    cat /dev/zero > filler 2> /dev/null
    truncate -s -4096 filler
    "$0" "$@"
    status=$?
    rm filler && move_files . .. && exit $status)"};

void send(qint64 process, int signal) {
    if (process > 0) kill(static_cast<pid_t>(process), signal);
}

bool wait_for_file(const Sandbox& box, const QString& name) {
    return QTest::qWaitFor([&] { return box.has(name); }, patience_ms);
}

bool wait_for_progress(QProcess& process) {
    QByteArray seen;
    while (!seen.contains("progress") && process.waitForReadyRead(patience_ms)) seen += process.readAll();
    return seen.contains("progress");
}

}  // namespace

class FarmTest : public QObject {
    Q_OBJECT

    Registry registry;

    static void add_kinds_of_render() {
        QTest::addColumn<QString>("options");
        QTest::newRow("layers") << "-D pixels=rgba --aov albedo,normal,depth,variance,object_id --crop 3,2,40,30";
        QTest::newRow("adaptive") << "--noise 0.02";
        QTest::newRow("splats") << "--integrator bdpt";
        QTest::newRow("passes") << "--integrator sppm";
    }

    std::string field(const Sandbox& box, const QString& file, const std::string& name) {
        return read_metadata(registry, box.path(file))["lucida:" + name];
    }

private Q_SLOTS:
    void adds_samples_to_a_finished_render_data() { add_kinds_of_render(); }
    void adds_samples_to_a_finished_render() {
        QFETCH(QString, options);
        const Sandbox box;
        for (const QString samples : {"3", "21", "24", "53"}) {
            EXPECT_EXIT(box.render(options + " --checkpoint saved -o resumed.exr --spp " + samples), 0, "");
        }
        EXPECT_EXIT(box.render(options + " -t 1 -o whole.exr --spp 53"), 0, "");
        QVERIFY(box.same("resumed.exr", "whole.exr"));
    }

    void survives_50_kills() {
        const Sandbox box;
        const QString options = "--spp 128 --aov depth,normal -t 2 ";
        const QString resumable = options + "--checkpoint saved --checkpoint-interval 0.003 -o resumed.exr";
        EXPECT_EXIT(box.render(options + "-o whole.exr"), 0, "");
        QElapsedTimer clock;
        clock.start();
        EXPECT_EXIT(box.render(resumable), 0, "");
        auto microseconds = static_cast<double>(clock.nsecsElapsed()) / 1000;

        std::mt19937 random(6);
        int resumed_part_way = 0;
        for (int kills = 0; kills < 50;) {
            std::filesystem::remove(box.path("saved"));
            std::filesystem::remove(box.path("resumed.exr"));
            const auto process = box.start("render stage.xml " + resumable);
            QThread::usleep(static_cast<unsigned long>(std::uniform_real_distribution(0.0, microseconds)(random)));
            send(process->processId(), kills % 5 == 4 ? SIGTERM : SIGKILL);
            if (outcome_of(*process).status == 0) {
                microseconds *= 0.9;
                continue;
            }
            ++kills;
            const Outcome rest = box.render(resumable + " --progress json --stats");
            EXPECT_EXIT(rest, 0, "");
            QVERIFY(box.same("resumed.exr", "whole.exr"));
            const int samples = rest.events("statistics").value(0)["samples"].toInt();
            resumed_part_way += samples > 0 && samples < 49 * 33 * 128 ? 1 : 0;
        }
        QVERIFY2(resumed_part_way >= 5, qPrintable(QString::number(resumed_part_way)));
        QCOMPARE(box.files(), QStringList({"floor.obj", "resumed.exr", "saved", "stage.xml", "whole.exr"}));
    }

    void a_signal_leaves_an_image_and_a_checkpoint() {
        const Sandbox box;
        for (const auto& [signal, saved] : {std::pair{SIGINT, "a.exr.checkpoint"}, {SIGTERM, "a.exr.2.checkpoint"}}) {
            const auto process = box.start("render stage.xml --spp 16000000 --progress json -o a.exr");
            QVERIFY(wait_for_progress(*process));
            send(process->processId(), signal);
            EXPECT_EXIT(outcome_of(*process), 128 + signal, QString("--checkpoint ") + saved);
            QCOMPARE(field(box, "a.exr", "status"), "interrupted");
        }
        const QString more = "--spp " + QString::number(std::stoi(field(box, "a.exr", "samples")) + 300);
        EXPECT_EXIT(box.render(more + " --checkpoint a.exr.2.checkpoint -o a.exr"), 0, "");
        EXPECT_EXIT(box.render(more + " -o whole.exr"), 0, "");
        QVERIFY(box.same("a.exr", "whole.exr"));
    }

    void stops_at_the_time_limit_data() { add_kinds_of_render(); }
    void stops_at_the_time_limit() {
        QFETCH(QString, options);
        const Sandbox box;
        EXPECT_EXIT(box.render(options + " --spp 40 --size 70x50 --time-limit 0.001 --checkpoint saved -o a.exr"), 0,
                    "");
        QCOMPARE(field(box, "a.exr", "status"), "time_limit");
        QVERIFY(std::stod(field(box, "a.exr", "samples")) >= 1);
        EXPECT_EXIT(box.render(options + " --spp 40 --size 70x50 --checkpoint saved -o a.exr"), 0, "");
        EXPECT_EXIT(box.render(options + " --spp 40 --size 70x50 -o whole.exr"), 0, "");
        QVERIFY(box.same("a.exr", "whole.exr"));
    }

    void refuses_a_checkpoint_that_does_not_fit() {
        const Sandbox box;
        EXPECT_EXIT(box.render("--checkpoint saved"), 0, "");
        const QByteArray good = box.read("saved");
        const auto refused = [&](const QByteArray& file, const QString& options, const QString& words) {
            box.write("saved", file);
            EXPECT_EXIT(box.render("--checkpoint saved -o b.exr " + options), 1, words);
            QVERIFY(box.read("saved") == file && !box.has("b.exr"));
        };
        refused(good, "-D red=0.7", "the scene has changed");
        refused(good, "--seed 4", "the seed is 4 but was 0");
        refused(good, "--size 50x33", "the size");
        refused(good, "--spp 8", "already has 16 samples");
        refused(good, "--shard 1/2", "shard 1/1");
        refused(good.first(good.size() / 2), "", "damaged or cut short");
        refused(QByteArray(good).replace(good.size() / 2, 4, "oops"), "", "damaged");
        refused(QByteArray(good).replace(12, 1, "\x63"), "", "version 99");
        refused("my notes", "", "no checkpoint");

        box.write("saved", good);
        box.write("stage.xml", box.read("stage.xml").replace("\n", "\r\n<!-- a remark -->"));
        EXPECT_EXIT(box.render("--checkpoint saved"), 0, "");
        box.write("floor.obj", box.read("floor.obj").replace("v 4 0 4", "v 5 0 4"));
        refused(good, "", "floor.obj has changed");
    }

    void a_full_disk_spoils_nothing_data() {
        QTest::addColumn<QStringList>("launcher");
        QTest::addColumn<QString>("cause");
        QTest::newRow("no space") << full_disk << "No space left on device";
        QTest::newRow("size limit") << file_size_limit << "File too large";
    }
    void a_full_disk_spoils_nothing() {
        QFETCH(QStringList, launcher);
        QFETCH(QString, cause);
        const Sandbox box;
        if (launcher == full_disk && box.run("--version", launcher).status != 0) {
            QSKIP("this user may not make a mount namespace");
        }
        for (const QString image : {"a.exr", "a.png", "a.tif"}) {
            const QString options = "--size 120x90 --checkpoint saved" + image + " -o " + image;
            EXPECT_EXIT(box.render(options + " --spp 1"), 0, "");
            const QByteArray before = box.read(image) + box.read("saved" + image);
            const QStringList files = box.files();
            const Outcome failed = box.render(options + " --spp 2", launcher);
            EXPECT_EXIT(failed, 1, "lucida: cannot write " + image);
            EXPECT_EXIT(failed, 1, cause);
            QVERIFY(box.read(image) + box.read("saved" + image) == before);
            QCOMPARE(box.files(), files);
        }
    }

    void renders_only_the_frames_that_are_missing() {
        const Sandbox box;
        for (const QString format : {"exr", "png"}) {
            const QString options = "--frames 0:3 --progress json -o f.##." + format;
            QCOMPARE(box.render(options + " --shard 2/2").events("end").size(), 2);
            QVERIFY(box.has("f.01." + format) && box.has("f.03." + format));
            const QByteArray last = box.read("f.03." + format);
            box.write("f.03." + format, last.first(last.size() - 40));
            const Outcome rest = box.render(options);
            QCOMPARE(rest.events("end").size(), 3);
            QCOMPARE(rest.events("skip").value(0)["output"], "f.01." + format);
            QCOMPARE(box.read("f.03." + format), last);
            QCOMPARE(box.render(options + " --spp 17").events("skip").size(), 0);
        }
        EXPECT_EXIT(box.render("--frames 1:2 -o slow#.pfm"), 0, "");
        EXPECT_EXIT(box.render("--frames 48:48 --fps 24 -o fast#.pfm"), 0, "");
        QVERIFY(box.same("slow2.pfm", "fast48.pfm") && !box.same("slow1.pfm", "slow2.pfm"));
    }

    void an_interrupted_frame_is_taken_up_again() {
        const Sandbox box;
        const QString options = "--frames 1:1 --spp 6000 -t 1 --progress json -o ";
        const auto process = box.start("render stage.xml " + options + "f#.exr");
        QVERIFY(wait_for_progress(*process));
        send(process->processId(), SIGTERM);
        EXPECT_EXIT(outcome_of(*process), 128 + SIGTERM, "same command");
        const Outcome rest = box.render(options + "f#.exr --stats -t 0");
        QVERIFY(rest.events("statistics").value(0)["samples"].toInt(INT_MAX) < 49 * 33 * 6000);
        QCOMPARE(field(box, "f1.exr", "status"), "complete");
        QVERIFY(!box.has("f1.exr.checkpoint"));
    }

    void shards_merge_to_the_same_image_data() { add_kinds_of_render(); }
    void shards_merge_to_the_same_image() {
        QFETCH(QString, options);
        const Sandbox box;
        for (const QString target : {"-o whole.exr", "--shard 1/3", "--shard 2/3 -o two.exr", "--shard 3/3 -t 1"}) {
            EXPECT_EXIT(box.render(options + " --spp 52 " + target), 0, "");
        }
        EXPECT_EXIT(box.run("merge stage.3.part two.exr stage.1.part -o merged.exr"), 0, "");
        QVERIFY(box.same("merged.exr", "whole.exr"));
        QCOMPARE(field(box, "two.exr", "status"), "part 2/3");
    }

    void merge_refuses_what_is_not_one_whole() {
        const Sandbox box;
        for (const QString part :
             {"1/2 -o one", "2/2 -o two", "2/2 --seed 1 -o seeded", "2/2 --spp 4 -o few", "2/3 -o third"}) {
            EXPECT_EXIT(box.render("--shard " + part), 0, "");
        }
        box.write("cut", box.read("two").chopped(100));
        EXPECT_EXIT(box.run("merge one -o a.exr"), 1, "missing shards, of 2: 2");
        EXPECT_EXIT(box.run("merge one two one -o a.exr"), 1, "shard 1/2 is repeated");
        EXPECT_EXIT(box.run("merge one seeded -o a.exr"), 1, "the seed");
        EXPECT_EXIT(box.run("merge one few -o a.exr"), 1, "4 samples instead of 16");
        EXPECT_EXIT(box.run("merge one third -o a.exr"), 1, "3 shards");
        EXPECT_EXIT(box.run("merge one cut -o a.exr"), 1, "cut short");
        QVERIFY(!box.has("a.exr"));
    }

    void denoises_or_says_how_to() {
        const Sandbox box;
        if (!can_denoise(registry)) {
            EXPECT_EXIT(box.render("--denoise"), 1, "conda-forge");
            QSKIP("Open Image Denoise is not installed");
        }
        for (const QString options :
             {"--spp 256 -o truth.pfm", "--spp 2 -o noisy.pfm", "--spp 2 --denoise -o clean.pfm",
              "--spp 2 --denoise --shard 1/2", "--spp 2 --denoise --shard 2/2"}) {
            EXPECT_EXIT(box.render("--size 128x96 --sampler independent " + options), 0, "");
        }
        const Bitmap truth = read_bitmap(registry, box.path("truth.pfm"));
        const auto error_of = [&](const QString& file) {
            float sum = 0;
            for (std::size_t i = 0; const Rgba& pixel : read_bitmap(registry, box.path(file)).floats) {
                sum += std::abs(luminance(pixel.color - truth.floats[i++].color));
            }
            return sum;
        };
        QVERIFY(error_of("clean.pfm") < 0.5F * error_of("noisy.pfm"));
        EXPECT_EXIT(box.run("merge stage.1.part stage.2.part -o merged.pfm"), 0, "");
        QVERIFY(box.same("merged.pfm", "clean.pfm"));
    }

    void ranks_share_an_image_data() { add_kinds_of_render(); }
    void ranks_share_an_image() {
        if (!has_service(registry, Kind::cluster, "mpi")) QSKIP("built without MPI");
        QFETCH(QString, options);
        const Sandbox box;
        EXPECT_EXIT(box.render(options + " --spp 70 -t 1 -o shared.exr", two_ranks()), 0, "");
        EXPECT_EXIT(box.render(options + " --spp 70 -o whole.exr"), 0, "");
        QVERIFY(box.same("shared.exr", "whole.exr"));
    }

    void ranks_share_frames() {
        if (!has_service(registry, Kind::cluster, "mpi")) QSKIP("built without MPI");
        const Sandbox box;
        const Outcome shared = box.render("--frames 0:4 -t 1 -o shared#.exr --progress json", two_ranks());
        EXPECT_EXIT(shared, 0, "");
        QCOMPARE(shared.events("end").size(), 5);
        EXPECT_EXIT(box.render("--frames 0:4 -o alone#.exr"), 0, "");
        for (int frame = 0; frame <= 4; ++frame) {
            QVERIFY(box.same(QString("shared%1.exr").arg(frame), QString("alone%1.exr").arg(frame)));
        }
    }

    void a_job_resumes_after_a_rank_is_killed() {
        if (!has_service(registry, Kind::cluster, "mpi")) QSKIP("built without MPI");
        const Sandbox box;
        const QString options = "--spp 6000 -t 1 --checkpoint saved --checkpoint-interval 0.02 -o shared.exr";
        EXPECT_EXIT(box.render("--spp 6000 -o whole.exr"), 0, "");
        const auto job = box.start("render stage.xml " + options, two_ranks());
        QVERIFY(wait_for_file(box, "saved"));
        send(box.read("pid.1").trimmed().toLongLong(), SIGKILL);
        QVERIFY(outcome_of(*job).status > 0);

        const Outcome rest = box.render(options + " --progress json --stats", two_ranks());
        EXPECT_EXIT(rest, 0, "");
        const int samples = rest.events("statistics").value(0)["samples"].toInt();
        QVERIFY(samples > 0 && samples < 49 * 33 * 6000);
        QVERIFY(box.same("shared.exr", "whole.exr"));
    }
};

QTEST_GUILESS_MAIN(FarmTest)
#include "farm_test.moc"
