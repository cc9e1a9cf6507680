#include "cache/code/vm_addresses.h"

#include <algorithm>
#include <array>
#include <bit>

#include "code/stubs.h"
#include "x64/backend/slow_path_stubs.h"

// The linker defines these as the bounds of this library.
extern "C" [[gnu::visibility("hidden")]] const char library_start asm("__ehdr_start");
extern "C" [[gnu::visibility("hidden")]] const char library_end asm("_end");

namespace bromo::cache {
namespace {

struct AllStubs {
  Stubs common;
  SlowPathStubs slow_paths;
};

using StubList = std::array<Address, sizeof(AllStubs) / sizeof(Address)>;

const StubList& all_stubs() {
  static const auto kList = std::bit_cast<StubList>(AllStubs{stubs, slow_path_stubs()});
  return kList;
}

}  // namespace

std::optional<uint64_t> number_of_stub(Address stub) {
  const auto* found = std::ranges::find(all_stubs(), stub);
  if (found == all_stubs().end()) return std::nullopt;
  return found - all_stubs().begin();
}

Address stub_with_number(uint64_t number) { return all_stubs()[number]; }

std::optional<uint64_t> number_of_function(Address function) {
  if (function < address_of(&library_start) || function >= address_of(&library_end)) {
    return std::nullopt;
  }
  return function - address_of(&library_start);
}

Address function_with_number(uint64_t number) { return address_of(&library_start) + number; }

}  // namespace bromo::cache
