// Runs a target on its seeds. Seeds that are refused would leave a fuzzer little to work from.
#include <fmt/core.h>

#include <algorithm>

#include "fuzz/support/target.h"

int main() {
  using namespace bromo::fuzz;
  const std::vector<std::string> all = seeds();
  const size_t accepted = std::ranges::count_if(all, run, as_input);
  fmt::print("{} of {} seeds were accepted\n", accepted, all.size());
  return !all.empty() && accepted == all.size() ? 0 : 1;
}
