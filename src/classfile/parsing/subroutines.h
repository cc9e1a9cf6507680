// Replaces `jsr` and `ret` by a copy of the subroutine for each call, so that nothing else in the
// VM has to know them:
//
//   jsr S        becomes   aconst_null; goto S'
//   S: astore_1            S': astore_1
//      ret 1                   goto (the instruction after the jsr)
//
// This runs before verification and accepts any bytes. Code that it cannot inline stays as it is,
// for the verifier to reject; the verifier also checks that each `ret` returns where it was sent.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "classfile/parsing/outline.h"
#include "classfile/shape.h"

namespace bromo {

struct InlinedCode {
  std::string_view problem;  // Empty on success.
  std::vector<uint8_t> code;
  std::vector<uint16_t> original_offsets;
  std::vector<ExceptionHandler> handlers;
};

// Nested subroutines multiply, so a few hundred bytes could otherwise fill the memory. One budget
// serves all the methods of a class.
struct InliningBudget {
  int64_t bytes = 1 << 20;
  int64_t steps = 64 << 20;
};

bool has_subroutines(std::span<const uint8_t> code);
InlinedCode inline_subroutines(const CodeOutline& original, InliningBudget& budget);

}  // namespace bromo
