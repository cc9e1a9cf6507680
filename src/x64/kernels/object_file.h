// The little of a linker that a loop kernel needs.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace bromo {

// Links a relocatable ELF file of one function into a block that starts with that function and is
// followed by its constants. Nothing if the file is empty, or refers to anything outside itself.
std::vector<uint8_t> link_object_file(std::span<const uint8_t> file);

}  // namespace bromo
