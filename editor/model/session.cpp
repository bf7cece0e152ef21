#include "model/session.h"

#include "model/convert.h"

#include <algorithm>

namespace lucida::editor {

Problem problem_of(const SceneError& error) {
    return {qt(std::string_view(error.what()).substr(located(error.origin, "").size())), error.origin};
}

QString describe(const Problem& problem) {
    Origin brief = problem.origin;
    if (brief.file) brief.file = std::make_shared<const std::filesystem::path>(brief.file->filename());
    return qt(located(brief, "")) + problem.cause;
}

OpenScene::OpenScene(Document source) : document(std::move(source)) { resolve(); }

void OpenScene::resolve() {
    try {
        index = SceneIndex(resolver.resolve(document));
        problem.reset();
    } catch (const SceneError& error) {
        problem = problem_of(error);
    }
}

/// Holds the changes that lead to the other side of an edit; applying them gives those that lead back.
class Session::Step : public QUndoCommand {
public:
    Step(Session& session, const QString& label, Change undo)
        : QUndoCommand(label), group(session.m_group), m_session(session) {
        m_changes.push_back(std::move(undo));
    }

    int id() const override { return 0; }

    bool mergeWith(const QUndoCommand* command) override {
        const Step& next = static_cast<const Step&>(*command);
        if (next.group != group) return false;
        // A drag rewrites the same places over and over, and only the oldest text of each is needed.
        Change& last = m_changes.back();
        const Change& newest = next.m_changes.back();
        std::ptrdiff_t growth = 0;
        const bool same_places = std::ranges::equal(last, newest, [&](const Splice& a, const Splice& b) {
            const bool same = a.file == b.file && a.offset + growth == b.offset && a.length == b.text.size();
            growth += static_cast<std::ptrdiff_t>(b.length - b.text.size());
            return same && a.file == last[0].file;
        });
        if (!same_places) {
            m_changes.push_back(newest);
            return true;
        }
        for (std::size_t i = 0; i < last.size(); ++i) {
            last[i].offset = newest[i].offset;
            last[i].length = newest[i].length;
        }
        return true;
    }

    void undo() override {
        setObsolete(m_session.m_cancelling);
        cross();
    }

    void redo() override {
        if (!std::exchange(m_fresh, false)) cross();
    }

    const int group;

private:
    void cross() {
        std::ranges::reverse(m_changes);
        for (Change& change : m_changes) change = m_session.m_open.document.apply(change);
        ++m_session.m_group;
        m_session.m_open.resolve();
        m_session.announce();
    }

    Session& m_session;
    std::vector<Change> m_changes;  ///< To be applied from the last to the first.
    bool m_fresh = true;            ///< The stack calls `redo` on what has just been done.
};

Session::Session() : m_open(Document::from_text("<scene version=\"3.0.0\">\n</scene>\n")) {}

void Session::open(OpenScene scene) {
    m_history.clear();
    m_open = std::move(scene);
    m_build_problems.clear();
    m_selection.clear();
    m_in_gesture = false;
    emit opened();
    announce();
    emit selection_changed();
    for (const std::string& warning : this->scene().warnings) emit warned(qt(warning));
}

std::vector<Problem> Session::problems() const {
    std::vector<Problem> all = m_open.problem ? std::vector{*m_open.problem} : m_build_problems;
    for (Problem& problem : all) {
        const ElementId element = problem.origin.element;
        if (!document().contains(element)) continue;
        problem.origin = {document().files()[document().file_of(element)].path, document().extent(element).line,
                          element};
    }
    return all;
}

void Session::set_build_problems(std::vector<Problem> problems) {
    if (problems.empty() && m_build_problems.empty()) return;
    m_build_problems = std::move(problems);
    emit problems_changed();
}

bool Session::edit(const QString& label, const Edit& make) {
    Change change;
    try {
        if (!resolves()) throw Refusal("Mend the error in the XML pane first, or undo it.");
        SceneEdit edit(document(), index());
        make(edit);
        change = edit.xml.finish();
    } catch (const std::runtime_error& refusal) {
        emit warned(qt(refusal.what()));
        return false;
    }
    if (change.empty()) return true;
    Change undo = m_open.document.apply(change);
    m_open.resolve();
    if (const std::optional<Problem> problem = m_open.problem) {
        m_open.document.apply(undo);
        m_open.resolve();
        emit warned(tr("%1 is not possible: %2").arg(label, problem->cause));
        return false;
    }
    if (!m_in_gesture) ++m_group;
    m_since_typing.invalidate();
    m_history.push(new Step(*this, label, std::move(undo)));
    announce();
    return true;
}

bool Session::add(const QString& label, const Edit& make) {
    ElementId newest = ElementId::none;
    for (const NodePtr& object : scene().objects) newest = std::max(newest, object->origin.element);
    if (!edit(label, make)) return false;
    std::vector<ElementId> added;
    std::vector<ElementId> placed;
    for (const NodePtr& object : scene().objects) {
        if (object->origin.element > newest)
            (is_placed(object->kind) ? placed : added).push_back(object->origin.element);
    }
    select(placed.empty() ? added : placed);
    return true;
}

void Session::edit_text(const QString& label, const Change& change) {
    constexpr int pause_ms = 1000;
    if (!m_since_typing.isValid() || m_since_typing.hasExpired(pause_ms) || m_history.undoText() != label) ++m_group;
    m_since_typing.start();
    Change undo = m_open.document.apply(change);
    m_open.resolve();
    m_history.push(new Step(*this, label, std::move(undo)));
    announce();
}

void Session::move_to(const std::filesystem::path& file, const Change& change) {
    m_open.document.rename(0, file);
    // An empty splice reads the file again, so that an error in it names the new path.
    m_open.document.apply(change.empty() ? Change{Splice{}} : change);
    if (!change.empty()) m_history.clear();
    m_open.resolver = {};
    m_open.resolve();
    announce();
}

void Session::begin_gesture() {
    ++m_group;
    m_in_gesture = true;
}

void Session::end_gesture() { m_in_gesture = false; }

void Session::cancel_gesture() {
    const auto* last = static_cast<const Step*>(m_history.command(m_history.index() - 1));
    m_cancelling = std::exchange(m_in_gesture, false) && last != nullptr && last->group == m_group;
    if (m_cancelling) m_history.undo();
    m_cancelling = false;
}

void Session::announce() {
    const bool lost = resolves() && std::erase_if(m_selection, [this](ElementId id) { return !index().find(id); }) > 0;
    emit changed();
    emit problems_changed();
    if (lost) emit selection_changed();
}

std::vector<NodePtr> Session::selected() const {
    std::vector<NodePtr> nodes;
    for (const ElementId element : m_selection) {
        if (NodePtr node = index().find(element)) nodes.push_back(std::move(node));
    }
    return nodes;
}

NodePtr Session::active() const { return m_selection.empty() ? nullptr : index().find(m_selection.back()); }

void Session::select(std::vector<ElementId> elements) {
    if (elements == m_selection) return;
    m_selection = std::move(elements);
    emit selection_changed();
}

void Session::toggle(ElementId element) {
    if (std::erase(m_selection, element) == 0) m_selection.push_back(element);
    emit selection_changed();
}

}  // namespace lucida::editor
