// The class-file major versions at which the rules change (JVMS 4.1).
#pragma once

#include <cstdint>

namespace bromo {

inline constexpr uint16_t kVersionJava1 = 45;
inline constexpr uint16_t kVersionJava4 = 48;
inline constexpr uint16_t kVersionJava5 = 49;
inline constexpr uint16_t kVersionJava6 = 50;
inline constexpr uint16_t kVersionJava7 = 51;
inline constexpr uint16_t kVersionJava8 = 52;
inline constexpr uint16_t kVersionJava9 = 53;
inline constexpr uint16_t kVersionJava11 = 55;
inline constexpr uint16_t kVersionJava12 = 56;
inline constexpr uint16_t kVersionJava16 = 60;
inline constexpr uint16_t kVersionJava17 = 61;
inline constexpr uint16_t kVersionJava21 = 65;

inline constexpr uint16_t kPreviewMinorVersion = 0xffff;

}  // namespace bromo
