// Executable memory, in low memory, and the way from an address in it to what lies there.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/bits.h"

namespace bromo {

class CompiledMethod;

// Decides how the stack walk reads a frame whose code lies in a block.
enum class CodeKind : uint8_t {
  kInterpreter,
  kNative,  // A JNI wrapper, or a stub whose frame holds just a method's arguments.
  kEntry,   // The stub through which C++ calls Java.
  kStub,    // Other stubs. Their frames are never walked.
  kCompiled,
};

struct CodeBlock {
  Address start;
  uint32_t size;
  CodeKind kind;
  CompiledMethod* compiled;
};

// Thread-safe, and never reaches a safepoint.
namespace code_heap {

bool initialize(size_t capacity);
// Writable and executable, aligned to 64 bytes. Null if the heap is full.
CodeBlock* allocate(size_t size, CodeKind kind, CompiledMethod* compiled = nullptr);
// No thread may be running the block or looking at it.
void free(CodeBlock& block);
void free(Address start);

// Null for an address that no block holds. Takes constant time and no lock; safe in signal
// handlers.
const CodeBlock* find(Address pc);

// A copy of each, in the order of their addresses.
std::vector<CodeBlock> blocks();

size_t used();
size_t capacity();

}  // namespace code_heap
}  // namespace bromo
