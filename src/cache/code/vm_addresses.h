// Numbers that stand for the VM's own stubs and functions in any run of this build.
#pragma once

#include <cstdint>
#include <optional>

#include "base/bits.h"

namespace bromo::cache {

// Nothing for an address that has no such number.
std::optional<uint64_t> number_of_stub(Address stub);
std::optional<uint64_t> number_of_function(Address function);

// The compiler's stubs must have been generated.
Address stub_with_number(uint64_t number);
Address function_with_number(uint64_t number);

}  // namespace bromo::cache
