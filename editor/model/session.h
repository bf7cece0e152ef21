/// The open scene: its text, what that resolves to, the selection and the undo history. Every view follows it.
#pragma once

#include "model/scene_edit.h"

#include <lucida/scene/resolve.h>

#include <QElapsedTimer>
#include <QUndoStack>

namespace lucida::editor {

struct Problem {
    QString cause;  ///< Without file and line.
    Origin origin;
};
Problem problem_of(const SceneError& error);
/// "name.xml:12: cause".
QString describe(const Problem& problem);

/// A document and the last scene that it resolved to. Slow to make, so any thread may.
struct OpenScene {
    explicit OpenScene(Document source);
    void resolve();

    Document document;
    LiveResolver resolver;
    SceneIndex index;
    std::optional<Problem> problem;
};

class Session : public QObject {
    Q_OBJECT

public:
    using Edit = std::function<void(SceneEdit&)>;

    Session();

    void open(OpenScene scene);
    const Document& document() const { return m_open.document; }
    /// The last scene that resolved.
    const SceneIndex& index() const { return m_open.index; }
    const ResolvedScene& scene() const { return index().scene(); }
    bool resolves() const { return !m_open.problem; }

    /// Why the text does not resolve, or else what the renderer could not build; with today's lines.
    std::vector<Problem> problems() const;
    void set_build_problems(std::vector<Problem> problems);

    /// One undo step. An edit that is refused, or that would break the text, changes nothing and is reported.
    bool edit(const QString& label, const Edit& make);
    /// The same, and selects the objects that it adds.
    bool add(const QString& label, const Edit& make);
    /// May leave the text broken. Changes with one label in quick succession are one step.
    void edit_text(const QString& label, const Change& change);
    /// Gives the main file a new path and applies `change`, which no undo could take back safely.
    void move_to(const std::filesystem::path& file, const Change& change);

    /// All edits between these are one step.
    void begin_gesture();
    void end_gesture();
    void cancel_gesture();
    QUndoStack& history() { return m_history; }

    /// The last is the active one, which the inspector shows.
    const std::vector<ElementId>& selection() const { return m_selection; }
    std::vector<NodePtr> selected() const;
    NodePtr active() const;
    void select(std::vector<ElementId> elements);
    void toggle(ElementId element);

Q_SIGNALS:
    /// Another scene has come; `changed` follows.
    void opened();
    void changed();
    void selection_changed();
    void problems_changed();
    void warned(const QString& message);

private:
    class Step;

    void announce();

    OpenScene m_open;
    std::vector<Problem> m_build_problems;
    std::vector<ElementId> m_selection;
    QUndoStack m_history;
    int m_group = 0;  ///< Steps of one group merge.
    bool m_in_gesture = false;
    bool m_cancelling = false;
    QElapsedTimer m_since_typing;
};

}  // namespace lucida::editor
