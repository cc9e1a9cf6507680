// LLVM, which is loaded when the first loop has earned it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace bromo::llvm {

// Optimises a module, and returns it as a relocatable ELF file. Nothing if LLVM is not installed,
// or found no use for vectors. One thread at a time.
std::vector<uint8_t> compile_if_vectorized(const std::string& module_text);

}  // namespace bromo::llvm
