// Feeds arbitrary bytes to the parser and the verifier. Whatever both accept goes on to the
// analyses that trust them. Any folder of class files serves as a first corpus.
#include "classfile/attributes.h"
#include "classfile/instruction.h"
#include "classfile/null_pointer_message.h"
#include "classfile/parser.h"
#include "classfile/reference_map.h"
#include "classfile/verifier.h"

namespace bromo {
namespace {

// Says yes where that lets verification go further.
class PermissiveHierarchy final : public ClassHierarchy {
  Result<bool> is_interface(std::string_view name) override { return name.size() % 2 == 0; }
  Result<bool> is_subclass(std::string_view name, std::string_view super_name) override {
    return true;
  }
  Result<bool> is_foreign_protected(std::string_view class_name, std::string_view name,
                                    std::string_view descriptor, bool is_method) override {
    return name == "clone";
  }
};

void analyze(const ClassShape& shape, const MethodShape& method) {
  constexpr uint32_t kMessagesUpTo = 64;  // Each message costs a pass over the method.
  ReferenceMaps maps(shape, method);
  for (Instruction instruction : Instructions(method.code.span())) {
    Bci bci = instruction.bci();
    maps.for_each_reference(
        bci, [&](uint32_t slot) { BROMO_CHECK(slot < method.max_locals + method.max_stack); });
    if (to_number(bci) < kMessagesUpTo) null_pointer_message(shape, method, bci);
  }
  line_number(shape, method, Bci{0});
  declared_exceptions(shape, method);
  method_parameters(shape, method);
}

void load(std::span<const uint8_t> bytes) {
  parse_class(bytes, {.is_trusted = true});
  OwnedShape shape = parse_class(bytes, {.keep_vm_annotations = true}).shape;
  if (shape == nullptr) return;
  inner_classes(*shape);
  record_components(*shape);
  PermissiveHierarchy hierarchy;
  if (verify_class(*shape, hierarchy).value().kind != Verdict::Kind::kAccepted) return;
  for (const MethodShape& method : shape->methods) analyze(*shape, method);
}

}  // namespace
}  // namespace bromo

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  bromo::load({data, size});
  return 0;
}
