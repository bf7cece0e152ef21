#include "ui/value_editors.h"

#include "model/convert.h"
#include "model/pose.h"
#include "ui/color_field.h"
#include "ui/icons.h"
#include "ui/number_field.h"
#include "ui/theme.h"

#include <QAction>
#include <QCheckBox>
#include <QComboBox>
#include <QHBoxLayout>
#include <QMenu>

#include <cmath>

namespace lucida::editor {
namespace {

using Write = std::function<void(const Value&)>;

template <class Field>
Field* as_gestures(Field* field, Session& session) {
    QObject::connect(field, &Field::drag_started, &session, &Session::begin_gesture);
    QObject::connect(field, &Field::drag_finished, &session, &Session::end_gesture);
    return field;
}

ValueEditor flag_editor(const Write& write) {
    auto* box = new QCheckBox;
    QObject::connect(box, &QCheckBox::clicked, box, [write](bool on) { write(on); });
    return {{{"", box}}, [box](const Value& value) { box->setChecked(std::get<bool>(value)); }};
}

ValueEditor number_editor(const Parameter& parameter, Session& session, const Write& write) {
    const bool whole = parameter.type == ParameterType::integer;
    // A range far wider than the usual value would make a useless slider.
    const bool slider = parameter.high - parameter.low <= 20 * std::max(1.0, std::abs(parameter.default_numbers[0]));
    const double limit = whole ? 2e9 : 1e30;
    auto* field = as_gestures(new NumberField({.low = tidy(std::max<double>(parameter.low, -limit)),
                                               .high = tidy(std::min<double>(parameter.high, limit)),
                                               .whole = whole,
                                               .slider = slider,
                                               .soft = parameter.texture != TextureUse::none}),
                              session);
    QObject::connect(field, &NumberField::edited, field, [write, whole](double number) {
        write(whole ? Value(static_cast<std::int64_t>(number)) : Value(number));
    });
    if (!parameter.names.empty()) {
        field->setContextMenuPolicy(Qt::ActionsContextMenu);
        for (const NamedNumber& known : parameter.names) {
            field->addAction(qt(known.name) + '\t' + QLocale().toString(known.value), field,
                             [write, name = std::string(known.name)] { write(name); });
        }
    }
    return {{{"", field}}, [field, whole](const Value& value) {
                field->show_value(whole ? static_cast<double>(std::get<std::int64_t>(value)) : std::get<double>(value));
            }};
}

ValueEditor color_editor(const Parameter& parameter, Session& session, const Write& write) {
    auto* swatch = as_gestures(new ColorField, session);
    auto* strength = as_gestures(new NumberField({.low = 0}), session);
    swatch->setObjectName(qt(parameter.name) + ".color");
    strength->setToolTip(QObject::tr("The brightest channel"));
    QObject::connect(swatch, &ColorField::edited, swatch, [write](Color color) { write(color); });
    // Kept through black, so that dragging to zero and back does not lose it.
    const auto hue = std::make_shared<Color>(1);
    QObject::connect(strength, &NumberField::edited, swatch, [write, hue](double peak) {
        const auto channel = [&](int c) { return static_cast<float>(tidy((*hue)[c] * peak)); };
        write(Color{channel(0), channel(1), channel(2)});
    });
    QWidget* row = in_a_row({swatch, strength});
    strength->setVisible(parameter.is_emission || parameter.high > 1);
    return {{{"", row}}, [=](const Value& value) {
                const auto color = std::get<Color>(value);
                if (max_component(color) > 0) *hue = color / max_component(color);
                swatch->show_value(color);
                strength->show_value(tidy(max_component(color)));
            }};
}

struct Triple {
    QWidget* row;
    std::function<void(const Vec3d&)> show;
};

Triple make_triple(const QString& name, const NumberRange& range, Session& session,
                   const std::function<void(int, double)>& write) {
    std::array<NumberField*, 3> fields{};
    for (int axis = 0; axis < 3; ++axis) {
        fields[axis] = as_gestures(new NumberField(range, axis_color(axis)), session);
        fields[axis]->setObjectName(name + '.' + "xyz"[axis]);
        QObject::connect(fields[axis], &NumberField::edited, fields[axis],
                         [write, axis](double number) { write(axis, number); });
    }
    return {in_a_row({fields[0], fields[1], fields[2]}), [fields](const Vec3d& v) {
                for (int axis = 0; axis < 3; ++axis) fields[axis]->show_value(v[axis]);
            }};
}

ValueEditor vector_editor(const Parameter& parameter, Session& session, const Write& write) {
    const auto shown = std::make_shared<Vec3d>();
    const Triple triple = make_triple(qt(parameter.name), {}, session, [=](int axis, double number) {
        Vec3d changed = *shown;
        changed[axis] = number;
        write(changed);
    });
    return {{{"", triple.row}}, [=](const Value& value) { triple.show(*shown = std::get<Vec3d>(value)); }};
}

ValueEditor transform_editor(Session& session, const Write& write) {
    struct Shown {
        Matrix matrix;
        Pose pose;
    };
    const auto shown = std::make_shared<Shown>();
    const auto part = [&](const char* name, Vec3d Pose::* member, double step) {
        return make_triple(name, {.step = step}, session, [=](int axis, double number) {
            Matrix matrix = shown->matrix;
            // An object without thickness could not be rendered, nor given its turn back.
            (shown->pose.*member)[axis] = member == &Pose::scale && number == 0 ? 1e-3 : number;
            if (member == &Pose::position) {
                matrix.rows[axis][3] = number;
            } else {
                const Matrix turned = shown->pose.matrix();
                for (int r = 0; r < 3; ++r) std::copy_n(turned.rows[r].begin(), 3, matrix.rows[r].begin());
            }
            write(matrix);
        });
    };
    const Triple position = part("position", &Pose::position, 0);
    const Triple rotation = part("rotation", &Pose::degrees, 1);
    const Triple scale = part("scale", &Pose::scale, 0);
    return {{{QObject::tr("Position"), position.row},
             {QObject::tr("Rotation"), rotation.row},
             {QObject::tr("Scale"), scale.row}},
            [=](const Value& value) {
                shown->matrix = std::get<Matrix>(value);
                // Many angles give one turn: those just typed stay as long as they are right.
                const Pose pose = Pose::of(shown->matrix);
                if (!same_axes(shown->matrix, shown->pose.matrix())) shown->pose = pose;
                position.show(shown->pose.position = pose.position);
                rotation.show(shown->pose.degrees);
                scale.show(shown->pose.scale);
            }};
}

ValueEditor choice_editor(const Parameter& parameter, const Write& write) {
    auto* box = new QComboBox;
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    for (const std::string_view choice : parameter.choices) box->addItem(qt(choice));
    QObject::connect(box, &QComboBox::textActivated, box,
                     [write](const QString& choice) { write(choice.toStdString()); });
    return {{{"", box}}, [box](const Value& value) {
                box->setCurrentIndex(box->findText(qt(std::get<std::string>(value)), Qt::MatchFixedString));
            }};
}

ValueEditor text_editor(const Parameter& parameter, const Write& write, const FilePicker& pick_file) {
    auto* line = new QLineEdit;
    QObject::connect(line, &QLineEdit::editingFinished, line, [line, write] {
        if (!line->isModified()) return;
        line->setModified(false);
        write(line->text().toStdString());
    });
    if (parameter.type == ParameterType::file) {
        QAction* browse = line->addAction(icon("open"), QLineEdit::TrailingPosition);
        browse->setToolTip(QObject::tr("Choose a file"));
        QObject::connect(browse, &QAction::triggered, line, [write, pick_file, &parameter] {
            // Copied, since the form may be rebuilt while the dialog is open.
            const Write keep = write;
            if (const std::filesystem::path file = FilePicker(pick_file)(parameter); !file.empty()) keep(file.string());
        });
    }
    return {{{"", line}}, [line](const Value& value) {
                const QString text = qt(std::get<std::string>(value));
                if (!line->isModified() && line->text() != text) line->setText(text);
            }};
}

}  // namespace

QWidget* in_a_row(std::initializer_list<QWidget*> widgets) {
    auto* row = new QWidget;
    auto* layout = new QHBoxLayout(row);
    layout->setContentsMargins({});
    layout->setSpacing(3);
    for (QWidget* widget : widgets) layout->addWidget(widget, 1);
    return row;
}

ValueEditor make_value_editor(const Parameter& parameter, Session& session, const Write& write,
                              const FilePicker& pick_file) {
    switch (parameter.type) {
        case ParameterType::flag:
            return flag_editor(write);
        case ParameterType::integer:
        case ParameterType::number:
            return number_editor(parameter, session, write);
        case ParameterType::color:
            return color_editor(parameter, session, write);
        case ParameterType::point:
        case ParameterType::vector:
            return vector_editor(parameter, session, write);
        case ParameterType::choice:
            return choice_editor(parameter, write);
        case ParameterType::transform:
        case ParameterType::motion:
            return transform_editor(session, write);
        default:
            return text_editor(parameter, write, pick_file);
    }
}

}  // namespace lucida::editor
