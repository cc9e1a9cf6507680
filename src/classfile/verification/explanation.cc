#include "classfile/verification/explanation.h"

#include "classfile/attributes.h"
#include "classfile/opcode_table.h"
#include "classfile/verification/stack_map_table.h"

namespace bromo::verification {
namespace {

std::string section(std::string_view title, std::string_view lines) {
  return lines.empty() ? "" : fmt::format("  {}:\n{}", title, lines);
}

std::string describe_slots(const TypeTable& types, std::span<const Type> slots) {
  std::string text;
  for (Type slot : slots) text += (text.empty() ? " " : ", ") + types.describe(slot);
  return "{" + text + " }";
}

std::string describe_frame(const TypeTable& types, uint32_t offset, const Frame& frame) {
  return fmt::format("    bci: @{}\n    flags: {{{} }}\n    locals: {}\n    stack: {}\n", offset,
                     frame.is_this_uninitialized ? " flagThisUninit" : "",
                     describe_slots(types, frame.locals), describe_slots(types, frame.stack));
}

std::string hex_dump(std::span<const uint8_t> code) {
  constexpr size_t kBytesPerLine = 16;
  std::string text;
  for (size_t i = 0; i < code.size(); i++) {
    if (i % kBytesPerLine == 0) text += fmt::format("    {:07x}:", i);
    text += fmt::format("{}{:02x}", i % 2 == 0 ? " " : "", code[i]);
    if ((i + 1) % kBytesPerLine == 0 || i + 1 == code.size()) text += '\n';
  }
  return text;
}

// Those of a method with subroutines describe its execution form, which would only confuse.
std::string describe_handlers(const MethodShape& method) {
  std::string text;
  if (!method.original_offsets.empty()) return text;
  for (const ExceptionHandler& each : method.handlers) {
    text += fmt::format("    bci [{}, {}] => handler: {}\n", to_number(each.start),
                        to_number(each.end), to_number(each.handler));
  }
  return text;
}

}  // namespace

std::string explain(const MethodContext& context, const Problem& problem) {
  const ClassShape& shape = context.shape;
  const MethodShape& method = context.method;
  std::string method_name =
      fmt::format("{}.{}{}", shape.name(), method.name.view(), method.descriptor.view());
  std::span<const uint8_t> code = original_code(shape, method);
  uint32_t offset = method.original_offset(problem.bci);
  std::string_view opcode = code[offset] < kOpcodeCount ? kOpcodes[code[offset]].name : "<illegal>";

  std::string text = problem.headline;
  if (problem.kind == Verdict::Kind::kClassFormatError) {
    text += " in method " + method_name;
  }
  text += "\nException Details:\n";
  text += section("Location", fmt::format("    {} @{}: {}\n", method_name, offset, opcode));
  text += section("Reason", fmt::format("    {}\n", problem.reason));
  if (problem.current) {
    text += section("Current Frame", describe_frame(context.types, offset, *problem.current));
  }
  if (problem.expected) {
    text += section(
        "Stackmap Frame",
        describe_frame(context.types, to_number(problem.expected->bci), problem.expected->frame));
  }
  text += section("Bytecode", hex_dump(code));
  text += section("Exception Handler Table", describe_handlers(method));
  return text + section("Stackmap Table", describe_stack_map_table(shape, method));
}

}  // namespace bromo::verification
