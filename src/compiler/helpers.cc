#include "compiler/helpers.h"

#include <atomic>

#include "base/check.h"

namespace bromo {
namespace {

struct Entry {
  Address function;
  std::string_view name;
};

constexpr uint16_t kMaxHelpers = 256;
Entry entries[kMaxHelpers];
std::atomic<uint16_t> entry_count = 0;

}  // namespace

Helper register_helper(Address function, std::string_view name) {
  uint16_t index = entry_count++;
  BROMO_CHECK(index < kMaxHelpers);
  entries[index] = {function, name};
  return Helper{index};
}

Address address_of(Helper helper) { return entries[to_number(helper)].function; }

std::string_view name_of(Helper helper) { return entries[to_number(helper)].name; }

}  // namespace bromo
