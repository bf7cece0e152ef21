/// What may be typed next in a scene file.
#pragma once

#include "model/catalog.h"
#include "model/session.h"

namespace lucida::editor {

struct Completion {
    QString typed;  ///< The part of the word that stands before the cursor.
    QStringList words;
};

/// `offset` is in bytes.
Completion complete(const Session& session, const Catalog& catalog, std::size_t file, std::size_t offset);

}  // namespace lucida::editor
