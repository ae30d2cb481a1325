#pragma once

// The workloads' contents, which README.md describes.

#include "scenes/box_scene.hpp"

namespace tamis::bench::scenes {

BoxScene uniform();
BoxScene crowd();
BoxScene teams();
BoxScene statics();
BoxScene mixed();
BoxScene masks();
BoxScene slow();
BoxScene fast();
BoxScene envs();
BoxScene small();
BoxScene churn();

// Inputs on which a pair finder might fall off a cliff.
BoxScene line();
BoxScene plane();
BoxScene clusters();
BoxScene outlier();
BoxScene needles();
BoxScene teleport();
BoxScene filters();
BoxScene one_group();
BoxScene one_body();

}  // namespace tamis::bench::scenes
