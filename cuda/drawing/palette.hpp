// The overlays' colours, for the shader and the legends alike. They come from Okabe and Ito's set,
// which colour-blind viewers can tell apart. Each has one meaning throughout the window:
//   green: read              yellow: written          purple: never written
//   vermilion: wrong         crimson: raced           orange: slow, wasteful or waiting
//   blues: plain values, and what is as it should be
#pragma once

#include <array>

#include "core/geometry.hpp"

namespace wg::palette {

constexpr Texel orange = opaque(230, 159, 0);
constexpr Texel sky = opaque(86, 180, 233);
constexpr Texel green = opaque(0, 158, 115);
constexpr Texel yellow = opaque(240, 228, 66);
constexpr Texel blue = opaque(0, 114, 178);
constexpr Texel vermilion = opaque(213, 94, 0);
constexpr Texel purple = opaque(204, 121, 167);
constexpr Texel crimson = opaque(176, 0, 32);
constexpr Texel gray = opaque(72, 76, 86);

/// Right, bottom and corner: shades of a pink that no overlay uses.
inline constexpr std::array idle{opaque(255, 205, 230), opaque(240, 100, 170),
                                 opaque(140, 40, 100)};
inline constexpr std::array taking{gray, orange, blue};                      ///< by `Taking`
inline constexpr std::array ramp{blue, sky, opaque(255, 221, 170), orange};  ///< from best to worst
/// Muted colours that mean nothing else. Neighbouring SMs differ; far ones share a colour.
inline constexpr std::array sms{opaque(119, 140, 221), opaque(222, 184, 150), opaque(90, 100, 120),
                                opaque(170, 230, 230), opaque(150, 110, 80),  opaque(225, 225, 225),
                                opaque(110, 70, 160)};

/// A heat map, from least to greatest. It grows lighter all the way.
inline constexpr std::array heat{opaque(14, 22, 62), blue, sky, opaque(240, 248, 255)};
constexpr Texel not_finite = vermilion;

constexpr Texel plot_ground = opaque(16, 18, 22);
constexpr Texel plot_zero = opaque(160, 168, 182);
constexpr Texel plot_bar = sky;
/// Between zero and the envelope of a column's many values.
constexpr Texel plot_stem = opaque(28, 66, 94);

}  // namespace wg::palette
