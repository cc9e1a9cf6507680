// The C++ functions that compiled code calls by name.
#pragma once

#include <cstdint>
#include <string_view>

#include "base/bits.h"

namespace bromo {

// Those of kCallRuntime take the thread and then up to five integers or references, and may reach a
// safepoint or throw. Those of kCallLeaf take up to six integers, references, floats or doubles,
// and change nothing in the heap but the elements of arrays.
enum class Helper : uint16_t {};

// Names a function for the compiler. Thread-safe.
Helper register_helper(Address function, std::string_view name);

template <auto kFunction>
Helper helper(std::string_view name) {
  static const Helper kHelper = register_helper(reinterpret_cast<Address>(kFunction), name);
  return kHelper;
}

Address address_of(Helper helper);
std::string_view name_of(Helper helper);

}  // namespace bromo

// BROMO_HELPER(runtime::new_instance) is the Helper for that function.
#define BROMO_HELPER(...) ::bromo::helper<__VA_ARGS__>(#__VA_ARGS__)
