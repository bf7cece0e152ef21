#include "ui/render_page.h"

#include "model/convert.h"
#include "ui/icons.h"
#include "view/cameras.h"

#include <lucida/render/denoise.h>

#include <QAction>
#include <QFileDialog>
#include <QMessageBox>
#include <QToolBar>
#include <QVBoxLayout>
#include <QtMath>

#include <algorithm>

namespace lucida::editor {
namespace {

QString duration(double seconds) {
    const qint64 whole = qRound64(seconds);
    if (seconds < 10) return QString("%L1 s").arg(seconds, 0, 'f', 1);
    if (whole < 60) return QString("%1 s").arg(whole);
    return whole < 3600 ? QString("%1 min %2 s").arg(whole / 60).arg(whole % 60)
                        : QString("%1 h %2 min").arg(whole / 3600).arg(whole / 60 % 60);
}

QToolBar* make_bar() {
    auto* bar = new QToolBar;
    bar->setIconSize({16, 16});
    bar->layout()->setSpacing(5);
    return bar;
}

}  // namespace

RenderPage::RenderPage(Session& session, const Storage& storage, const Catalog& catalog, SceneBuilder& builder)
    : m_session(session),
      m_storage(storage),
      m_catalog(catalog),
      m_exposure({.low = -10, .high = 10, .slider = true}),
      m_job(catalog.registry, builder) {
    m_bar.setRange(0, 1000);
    m_bar.setTextVisible(false);
    m_bar.setFixedHeight(4);
    m_pixel.setObjectName("pixel");
    m_status.setObjectName("progress");
    for (QLabel* label : {&m_pixel, &m_status}) label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_pixel.setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    auto* readouts = new QHBoxLayout;
    readouts->setContentsMargins(6, 3, 6, 0);
    readouts->addWidget(&m_status, 1);
    readouts->addWidget(&m_pixel, 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(make_settings_bar());
    layout->addWidget(&m_view, 1);
    layout->addWidget(&m_bar);
    layout->addLayout(readouts);
    layout->addWidget(make_picture_bar());

    connect(&session, &Session::changed, this, &RenderPage::list_cameras);
    connect(&m_view, &PictureView::pointed_at, this, &RenderPage::show_pixel);
    connect(&m_job, &FinalRender::progressed, this, &RenderPage::show_progress);
    connect(&m_job, &FinalRender::result_changed, this, [this] {
        m_view.show_result(m_job.result());
        show_progress();
    });
    connect(&m_job, &FinalRender::failed, this, [this](const QString& message) {
        emit m_session.warned(message);
        auto* box = new QMessageBox(QMessageBox::Warning, tr("Render"), message, QMessageBox::Ok, this);
        box->setTextFormat(Qt::PlainText);
        box->setAttribute(Qt::WA_DeleteOnClose);
        box->open();
    });
    show_progress();
}

QToolBar* RenderPage::make_settings_bar() {
    QToolBar* bar = make_bar();
    bar->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    m_start = bar->addAction("", this, [this] { m_job.running() ? m_job.cancel() : start(); });
    m_start->setObjectName("start");
    m_cameras.setToolTip(tr("Camera"));
    m_cameras.setSizeAdjustPolicy(QComboBox::AdjustToContents);
    for (const int percent : {25, 50, 100, 200}) m_scale.addItem(tr("Size %1%").arg(percent), percent);
    m_scale.setCurrentIndex(2);
    m_scale.setObjectName("size");
    m_samples.setObjectName("samples");
    m_samples.setRange(0, 1 << 20);
    m_samples.setSuffix(tr(" samples"));
    m_samples.setSpecialValueText(tr("Scene's samples"));
    m_samples.setStepType(QAbstractSpinBox::AdaptiveDecimalStepType);
    bar->addWidget(&m_cameras);
    bar->addWidget(&m_scale);
    bar->addWidget(&m_samples);
    m_denoise = bar->addAction(icon("denoise"), tr("Denoise"));
    m_denoise->setObjectName("denoise_render");
    m_denoise->setCheckable(true);
    m_denoise->setEnabled(can_denoise(m_catalog.registry));
    QAction* region = bar->addAction(icon("region"), tr("Region"));
    region->setCheckable(true);
    connect(region, &QAction::toggled, &m_view, &PictureView::set_marking);
    return bar;
}

QToolBar* RenderPage::make_picture_bar() {
    QToolBar* bar = make_bar();
    bar->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    bar->addWidget(new QLabel(tr(" Exposure")));
    m_exposure.setObjectName("exposure");
    m_exposure.setFixedWidth(110);
    bar->addWidget(&m_exposure);
    m_tone_map.addItems({tr("Clip"), tr("Reinhard"), tr("Filmic")});
    m_tone_map.setToolTip(tr("Tone mapping"));
    bar->addWidget(&m_tone_map);
    const auto grade = [this] {
        m_job.set_display({static_cast<float>(m_exposure.value()), static_cast<ToneMap>(m_tone_map.currentIndex())});
    };
    connect(&m_exposure, &NumberField::edited, this, grade);
    connect(&m_tone_map, &QComboBox::currentIndexChanged, this, grade);
    QAction* zoom =
        bar->addAction(icon("search"), "100%", this, [this] { m_view.set_zoom(m_view.zoom() == 1 ? 0 : 1); });
    zoom->setToolTip(tr("Switch between actual pixels and the whole picture; the wheel zooms"));
    connect(&m_view, &PictureView::zoomed, zoom,
            [this, zoom] { zoom->setText(QString("%1%").arg(qRound(100 * m_view.zoom()))); });
    m_save = bar->addAction(icon("save"), tr("Save Image…"), this, &RenderPage::save_image);
    bar->addAction(icon("terminal"), tr("Copy Command"), this, &RenderPage::command_wanted);
    return bar;
}

void RenderPage::list_cameras() {
    QStringList names;
    for (const NodePtr& camera : m_session.index().top_level(Kind::camera)) {
        names << (camera->id.empty() ? tr("Camera %1").arg(names.size() + 1) : qt(camera->id));
    }
    if (names.empty()) names << tr("Automatic camera");
    const QString chosen = m_cameras.currentText();
    m_cameras.clear();
    m_cameras.addItems(names);
    m_cameras.setCurrentText(chosen);
}

RenderOptions RenderPage::settings() const {
    RenderOptions chosen{.for_denoising = m_denoise->isChecked(), .hurried = true, .device = m_device};
    const std::vector<NodePtr> cameras = m_session.index().top_level(Kind::camera);
    const int index = std::max(m_cameras.currentIndex(), 0);
    const NodePtr camera = cameras.empty() ? std::make_shared<Node>(Node{.kind = Kind::camera}) : cameras.at(index);
    if (index > 0) chosen.camera = camera->id.empty() ? std::to_string(index) : camera->id;
    if (m_samples.value() > 0) chosen.samples = m_samples.value();
    const int percent = m_scale.currentData().toInt();
    const QSize size = (film_size(m_catalog, *camera) * (percent / 100.0)).expandedTo({1, 1});
    if (percent != 100) chosen.size = Size{size.width(), size.height()};
    // The region was marked on the last picture, which may have had another size.
    if (const QRect marked = m_view.region(); !marked.isEmpty()) {
        const QSizeF last = m_job.result().film;
        const QRect region = QTransform::fromScale(size.width() / last.width(), size.height() / last.height())
                                 .mapRect(QRectF(marked))
                                 .toAlignedRect() &
                             QRect({}, size);
        chosen.crop = Region{region.x(), region.y(), region.width(), region.height()};
    }
    return chosen;
}

QString RenderPage::command() const { return command_line(m_storage.path(), settings(), m_job.display()); }

void RenderPage::start(const NodePtr& camera) {
    if (!m_session.resolves()) return emit m_session.warned(tr("Mend the error in the XML pane before rendering."));
    const std::vector<NodePtr> cameras = m_session.index().top_level(Kind::camera);
    if (const auto found = std::ranges::find(cameras, camera); found != cameras.end()) {
        m_cameras.setCurrentIndex(static_cast<int>(found - cameras.begin()));
    }
    m_job.start(m_session.index().shared(), settings());
}

void RenderPage::save_image() {
    if (!m_job.result().image) return;
    QFileDialog dialog(this, tr("Save Image"),
                       qt_path(std::filesystem::path(m_storage.path()).replace_extension(".png")),
                       tr("Images (*.png *.exr *.jpg *.jpeg *.tif *.tiff *.hdr *.pfm);;All files (*)"));
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix("png");
    if (dialog.exec() == QDialog::Accepted) m_job.save(path_of(dialog.selectedFiles().at(0)));
}

void RenderPage::show_progress() {
    const double done = m_job.fraction();
    const double seconds = m_job.seconds();
    m_start->setIcon(icon(m_job.running() ? "stop" : "render"));
    m_start->setText(m_job.running() ? tr("Cancel") : tr("Render"));
    m_save->setEnabled(m_job.result().image != nullptr);
    m_bar.setValue(qRound(1000 * done));
    const QString percent = QString("%1%").arg(qFloor(100 * done));
    if (!m_job.running()) {
        m_status.setText(!m_job.result().image ? ""
                         : done < 1            ? tr("Stopped at %1").arg(percent)
                                               : tr("Done in %1").arg(duration(seconds)));
    } else if (done > 0 && done < 1) {
        m_status.setText(tr("%1, about %2 left").arg(percent, duration(m_job.seconds_left())));
    } else {
        m_status.setText(done > 0 ? tr("Finishing…") : tr("Preparing…"));
    }
}

void RenderPage::show_pixel(QPoint pixel) {
    const FinalRender::Result& result = m_job.result();
    if (!result.image || !QRect(result.corner, result.picture.size()).contains(pixel)) return m_pixel.clear();
    QString text = QString("%1, %2 ").arg(pixel.x()).arg(pixel.y());
    const float* value = result.image->at(pixel.x() - result.corner.x(), pixel.y() - result.corner.y());
    for (const std::string& channel : result.image->channels) {
        if (channel.size() == 1) text += QString("   %1 %L2").arg(qt(channel)).arg(*value, 0, 'f', 4);
        ++value;
    }
    m_pixel.setText(text);
}

}  // namespace lucida::editor
