// What each fuzz target defines. libfuzzer_main.cc and replay_main.cc make programs of it.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace bromo::fuzz {

using Input = std::span<const uint8_t>;

// The inputs to start from.
std::vector<std::string> seeds();
// Aborts on a fault. True if the parser under test accepted the input.
bool run(Input input);

inline std::string_view as_text(Input bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}
inline Input as_input(std::string_view text) {
  return {reinterpret_cast<const uint8_t*>(text.data()), text.size()};
}

}  // namespace bromo::fuzz
