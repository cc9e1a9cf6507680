// Cached code is validated by the very functions that answered the compiler, so the two cannot
// disagree about what an answer means. Each records its fact last, if it has an answer at all.
#include "compiler/facts.h"
#include "loading/life_cycle.h"
#include "model/class.h"

namespace bromo {

std::optional<Fact::Answer> Facts::ask_again(const Fact& question) {
  is_replaying_ = true;
  if (!ask(question)) return std::nullopt;
  return recorded_.back().answer;
}

bool Facts::ask(const Fact& question) {
  using enum Fact::Kind;
  auto op = static_cast<Op>(question.detail);
  auto entry = static_cast<CpIndex>(question.index);
  switch (question.kind) {
    case kClassEntry:
      return class_at(*question.method, entry) != nullptr;
    case kFieldEntry:
      return field_at(*question.method, op, entry) != nullptr;
    case kMethodEntry:
      return callee_at(*question.method, op, question.index).has_value();
    case kConstantEntry:
      return constant_at(*question.method, entry).has_value();
    case kLoaded:
      return find_class(*question.method->holder, question.cls->descriptor()) != nullptr;
    case kMirror:
      mirror_of(*question.cls);
      return true;
    case kInitialized:
      return is_initialized(*question.cls);
    case kInlined:
      if (!try_link_class_quietly(thread_, *question.method->holder)) return false;
      note_inlined(*question.method);
      return has_usable_bytecode(*question.method);
    case kFieldValue:
    case kCallSiteTarget:
      return constant_field(question.object, question.cls->fields[question.index]).has_value();
    case kElementValue:
      return constant_element(question.object, BasicType{question.detail}, question.index)
          .has_value();
    case kLength:
      return length_of(question.object).has_value();
    case kMirrored:
      return mirrored_by(question.object) != nullptr;
    case kMemberTarget:
      return target_of_member_name(question.object) != nullptr;
    case kHandleEntry:
      return entry_of_method_handle(question.object) != nullptr;
    case kProfiled:
    case kNotOverridden:
      record(question);
      return question.still_holds();
  }
  BROMO_UNREACHABLE();
}

}  // namespace bromo
