/// Where an object stands, whether its author placed it by a transform or by points and directions.
#pragma once

#include "model/catalog.h"
#include "model/scene_edit.h"

namespace lucida::editor {

class Placement {
public:
    Placement(const Catalog& catalog, NodePtr placed);

    bool movable() const { return m_matrix != nullptr || !m_points.empty(); }
    /// Its own axes, about the middle of its points. A direction is +Z.
    Matrix pose() const;
    /// Writes where the object is after `change` to the world. Earlier steps of a drag may have been written since.
    void move(SceneEdit& edit, const Matrix& change) const;
    /// Gives a new object a place in the world.
    NodePtr placed_at(const Matrix& pose) const;

    NodePtr node;

private:
    std::vector<Property> moved(const Matrix& change, bool by_points) const;
    bool by_points(bool only_moves) const;

    const Parameter* m_matrix = nullptr;
    std::vector<const Parameter*> m_points;  ///< Directions too.
};

}  // namespace lucida::editor
