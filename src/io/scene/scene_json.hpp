#pragma once

#include "io/json/reader.hpp"
#include "tamis/io/scene.hpp"

namespace tamis::io {

AnyScene read_scene(const Json& root);

}  // namespace tamis::io
