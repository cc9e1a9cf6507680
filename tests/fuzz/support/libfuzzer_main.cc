// Gives a target to libFuzzer. With --seeds=FOLDER, it first writes the target's seeds there.
#include <fmt/core.h>

#include <fstream>

#include "base/check.h"
#include "base/text.h"
#include "fuzz/support/target.h"

extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
  for (std::string_view folder : std::span(*arguments, *count)) {
    if (!bromo::consume_prefix(folder, "--seeds=")) continue;
    for (int number = 0; const std::string& seed : bromo::fuzz::seeds()) {
      std::ofstream file(fmt::format("{}/{}", folder, number++), std::ios::binary);
      BROMO_CHECK(file << seed);
    }
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  bromo::fuzz::run({data, size});
  return 0;
}
