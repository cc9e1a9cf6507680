// Turns class-file bytes into a ClassShape, with the format checks of JVMS 4.8.
#pragma once

#include <cstdlib>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "classfile/shape.h"

namespace bromo {

struct FreeBlock {
  void operator()(const void* block) const { std::free(const_cast<void*>(block)); }
};
using OwnedShape = std::unique_ptr<const ClassShape, FreeBlock>;

struct ParseOptions {
  std::string_view expected_name;    // For messages; may be empty.
  bool is_trusted = false;           // The JDK's own bytes: skips the checks that cost time.
  bool is_lenient = false;           // Allows illegal names and modifiers, and repeated members.
  bool keep_vm_annotations = false;  // Even though the bytes are not trusted.
  bool enable_preview = false;
  uint16_t max_major_version = 61;
};

struct ParseResult {
  enum class Error : uint8_t { kNone, kClassFormat, kUnsupportedVersion, kNoClassDefFound };

  OwnedShape shape;  // Null after an error.
  Error error = Error::kNone;
  std::string message;
};

ParseResult parse_class(std::span<const uint8_t> bytes, const ParseOptions& options);

}  // namespace bromo
