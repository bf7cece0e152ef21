#include "ui/ray_panel.h"

#include "model/convert.h"
#include "ui/icons.h"
#include "ui/overlays.h"

#include <QGridLayout>
#include <QHeaderView>

namespace lucida::editor {
namespace {

enum Column { ray_column, object_column, light_column, normal_column, distance_column };

QString triple(float a, float b, float c, int decimals) {
    return QString("%L1  %L2  %L3")
        .arg(a + 0.0F, 0, 'f', decimals)
        .arg(b + 0.0F, 0, 'f', decimals)
        .arg(c + 0.0F, 0, 'f', decimals);
}

void show_light(QTreeWidgetItem* row, Color light) {
    row->setText(light_column, triple(light.r, light.g, light.b, 4));
    const Image pixel{1, 1, {"R", "G", "B"}, {light.r, light.g, light.b}};
    row->setData(light_column, Qt::DecorationRole, to_qimage(pixel, {}).pixelColor(0, 0));
}

QString role_name(RayRole role) {
    constexpr std::array names{"Primary", "Shadow", "Reflected", "Transmitted", "Scattered"};
    return names.at(static_cast<std::size_t>(role));
}

QString term_name(Term term) {
    constexpr std::array names{"emission", "direct light", "ambient", "diffuse", "specular"};
    return names.at(static_cast<std::size_t>(term));
}

QString outcome(const InspectedRay& ray, const ResolvedScene& scene) {
    if (ray.role == RayRole::shadow) {
        if (ray.visibility == 0) return RayPanel::tr("blocked");
        return ray.visibility >= 1 ? RayPanel::tr("reaches the light")
                                   : RayPanel::tr("%1% gets through").arg(qRound(100 * ray.visibility));
    }
    return ray.hit && ray.hit->object >= 0 ? qt(display_name(*scene.objects.at(ray.hit->object)))
                                           : RayPanel::tr("nothing");
}

}  // namespace

RayPanel::RayPanel() {
    m_sample.setPrefix(tr("Sample "));
    m_sample.setRange(0, LiveRender::most_samples - 1);
    m_tree.setHeaderLabels({tr("Ray"), tr("Hits"), tr("Adds to the pixel"), tr("Normal"), tr("Length")});
    m_tree.header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    m_tree.setIndentation(14);
    m_tree.setIconSize({12, 12});
    m_tree.setUniformRowHeights(true);
    m_summary.setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* layout = new QGridLayout(this);
    layout->setContentsMargins(4, 0, 0, 0);
    layout->setSpacing(4);
    layout->addWidget(&m_summary, 0, 0);
    layout->addWidget(&m_sample, 0, 1);
    layout->addWidget(&m_tree, 1, 0, 1, 2);
    layout->setColumnStretch(0, 1);

    connect(&m_sample, &QSpinBox::valueChanged, this, &RayPanel::trace);
    connect(&m_tree, &QTreeWidget::currentItemChanged, this, [this](const QTreeWidgetItem* row) {
        emit rays_changed(m_rays, row != nullptr ? row->data(ray_column, Qt::UserRole).toInt() : -1);
    });
    clear();
}

void RayPanel::inspect(const ViewFrame& frame, QPoint pixel) {
    m_frame = frame;
    m_pixel = pixel;
    trace();
}

void RayPanel::clear() {
    ++m_requests;
    m_frame = {};
    fill({});
    m_summary.setText(tr("Turn on View > Inspect Rays, and click a pixel."));
}

void RayPanel::trace() {
    if (!m_frame.render) return;
    m_background.run([render = m_frame.render, pixel = m_pixel,
                      sample = m_sample.value()] { return render->inspect(pixel.x(), pixel.y(), sample); },
                     [this, request = ++m_requests](std::vector<InspectedRay> rays) {
                         if (request == m_requests) fill(std::move(rays));
                     });
}

void RayPanel::fill(std::vector<InspectedRay> rays) {
    m_tree.clear();
    m_rays = std::move(rays);
    std::vector<QTreeWidgetItem*> rows;
    Color total;
    for (const InspectedRay& ray : m_rays) {
        const auto add_row = [&](QTreeWidgetItem* parent, const QString& name, qsizetype index) {
            auto* row = new QTreeWidgetItem(parent, {name});
            row->setData(ray_column, Qt::UserRole, index);
            return row;
        };
        const qsizetype index = &ray - m_rays.data();
        QTreeWidgetItem* row = rows.emplace_back(
            add_row(ray.parent < 0 ? m_tree.invisibleRootItem() : rows.at(ray.parent), role_name(ray.role), index));
        row->setIcon(ray_column, icon("render", ray_color(ray.role)));
        row->setText(object_column, outcome(ray, m_frame.scene->source()));
        if (ray.hit) row->setText(normal_column, triple(ray.hit->normal.x, ray.hit->normal.y, ray.hit->normal.z, 2));
        row->setText(distance_column,
                     ray.length < 1e15F ? QLocale().toString(ray.length, 'g', 4) : QString(QChar(0x221E)));
        for (const Contribution& part : ray.contributions) {
            show_light(add_row(row, term_name(part.term), index), part.light);
            total += part.light;
        }
    }
    m_tree.expandAll();
    m_summary.setText(tr("Pixel %1, %2:  %3 rays give  %4")
                          .arg(m_pixel.x())
                          .arg(m_pixel.y())
                          .arg(m_rays.size())
                          .arg(triple(total.r, total.g, total.b, 4)));
    emit rays_changed(m_rays, -1);
}

}  // namespace lucida::editor
