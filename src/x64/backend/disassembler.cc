#include "x64/backend/disassembler.h"

#include <Zydis/Disassembler.h>
#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <string>

namespace bromo {
namespace {

using Disassemble = decltype(&ZydisDisassembleIntel);

Disassemble load_disassembler() {
  void* library = dlopen("libZydis.so.4.0", RTLD_NOW);
  void* function = library == nullptr ? nullptr : dlsym(library, "ZydisDisassembleIntel");
  if (function == nullptr) std::puts("Zydis 4.0 is not installed, so code is shown as bytes.");
  return reinterpret_cast<Disassemble>(function);
}

// Returns how many bytes it described.
size_t describe(Address pc, size_t available, std::string& text) {
  static const Disassemble kDisassemble = load_disassembler();
  constexpr size_t kBytesPerLine = 8;
  const auto* bytes = pointer_at<const uint8_t>(pc);
  ZydisDisassembledInstruction instruction;
  if (kDisassemble != nullptr &&
      ZYAN_SUCCESS(kDisassemble(ZYDIS_MACHINE_MODE_LONG_64, pc, bytes, available, &instruction))) {
    text += instruction.text;
    return instruction.info.length;
  }
  size_t count = std::min(available, kBytesPerLine);
  for (size_t i = 0; i < count; i++) text += fmt::format("{:02x} ", bytes[i]);
  return count;
}

}  // namespace

void print_machine_code(Address start, size_t size) {
  std::string text;
  for (Address pc = start; pc < start + size;) {
    text += fmt::format("  {:#010x}: ", pc);
    pc += describe(pc, start + size - pc, text);
    text += '\n';
  }
  std::puts(text.c_str());
  std::fflush(stdout);
}

}  // namespace bromo
