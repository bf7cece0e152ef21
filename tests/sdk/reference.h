/// The manual's plugin reference, made from the plugins' declarations.
#pragma once

#include <lucida/plugin/registry.h>
#include <lucida/scene/node.h>

#include <map>

namespace lucida::reference {

/// The built-in plugins that a scene can name.
std::vector<const Declaration*> documented(Registry& registry);

/// The text of each page, by its file's name.
std::map<std::string, std::string> pages(Registry& registry);

/// Relative to the reference's folder. Empty for the kinds that a small picture says nothing about.
std::filesystem::path thumbnail_of(const Declaration& declaration);

/// The objects of examples.xml in the reference's folder.
ResolvedScene examples(const std::filesystem::path& folder);

}  // namespace lucida::reference
