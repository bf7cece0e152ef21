/// The final render: its settings, its progress and its picture.
#pragma once

#include "model/catalog.h"
#include "model/storage.h"
#include "ui/number_field.h"
#include "ui/picture_view.h"

#include <QComboBox>
#include <QLabel>
#include <QProgressBar>
#include <QSpinBox>

class QToolBar;

namespace lucida::editor {

class RenderPage : public QWidget {
    Q_OBJECT

public:
    RenderPage(Session& session, const Storage& storage, const Catalog& catalog, SceneBuilder& builder);

    /// Through `camera`, unless that is null.
    void start(const NodePtr& camera = nullptr);
    void save_image();
    void set_device(Device device) { m_device = device; }
    /// What gives the same image without the editor, once the scene is saved.
    QString command() const;
    FinalRender& job() { return m_job; }

Q_SIGNALS:
    void command_wanted();

private:
    QToolBar* make_settings_bar();
    QToolBar* make_picture_bar();
    RenderOptions settings() const;
    void list_cameras();
    void show_progress();
    void show_pixel(QPoint pixel);

    Session& m_session;
    const Storage& m_storage;
    const Catalog& m_catalog;
    PictureView m_view;
    QComboBox m_cameras;
    QComboBox m_scale;
    QSpinBox m_samples;
    NumberField m_exposure;
    QComboBox m_tone_map;
    QProgressBar m_bar;
    QLabel m_status;
    QLabel m_pixel;
    QAction* m_start = nullptr;
    QAction* m_denoise = nullptr;
    QAction* m_save = nullptr;
    Device m_device = Device::cpu;
    FinalRender m_job;
};

}  // namespace lucida::editor
