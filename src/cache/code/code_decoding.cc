// Turns a saved compilation back into code for this run, or says what stands in the way.
#include <algorithm>

#include "cache/code/code_record.h"
#include "cache/code/symbols.h"
#include "cache/code/vm_addresses.h"
#include "loading/identities.h"
#include "loading/life_cycle.h"
#include "model/profile.h"

namespace bromo::cache {
namespace {

class Decoder {
 public:
  Decoder(Thread& thread, std::span<const uint8_t> record, Facts& facts)
      : thread_(thread), in_(record), facts_(facts) {}

  std::optional<Obstacle> run(CompiledCode& code) {
    if (!symbols_.read(thread_, in_)) {
      return Obstacle{.reason = "a class is not loaded", .missing_class = symbols_.missing_class()};
    }
    if (auto obstacle = check_preconditions()) return obstacle;
    if (auto obstacle = check_facts()) return obstacle;
    code.facts.assign(facts_.recorded().begin(), facts_.recorded().end());
    in_.read_list(code.bytes);
    if (!read_relocations(code.relocations)) return Obstacle{"there is no room for its profile"};
    read_tables(code.tables);
    return std::nullopt;
  }

 private:
  template <typename T = uint32_t>
  T number() {
    return static_cast<T>(in_.read_number());
  }
  Class* read_class() { return symbols_.class_at(number()); }
  Method* read_method() { return symbols_.method_at(number()); }

  std::optional<Obstacle> check_preconditions() {
    for (uint32_t count = number(); count > 0; count--) {
      Class& cls = *read_class();
      if (!cls.is_initialized() && !try_initialize_quietly(thread_, cls)) {
        return Obstacle{.reason = "a class is not initialised",
                        .uninitialized_class = cls.identity};
      }
    }
    return std::nullopt;
  }

  std::optional<Obstacle> check_facts() {
    for (uint32_t count = number(); count > 0; count--) {
      Fact question{number<Fact::Kind>(), number<uint8_t>(), number(),
                    read_class(),         read_method(),     objects_[number()]};
      Fact::Answer expected{.cls = read_class(), .method = read_method()};
      uint32_t object = number();
      expected.bits = number<int64_t>();
      std::optional<Fact::Answer> answer = facts_.ask_again(question);
      if (!answer) return Obstacle{name_of(question.kind)};
      expected.object = bind_object(object, answer->object);
      if (*answer != expected) {
        return Obstacle{.reason = name_of(question.kind),
                        .changed_field = static_primitive_read_by(question)};
      }
    }
    return std::nullopt;
  }

  // The object with that number. The compiler took objects with different numbers to be distinct.
  Object** bind_object(uint32_t number, Object** candidate) {
    if (number < objects_.size()) return objects_[number];
    bool is_new = std::ranges::find(objects_, candidate) == objects_.end();
    // No answer has the address of the table, so that stands for a mismatch.
    return is_new ? objects_.emplace_back(candidate) : reinterpret_cast<Object**>(&objects_);
  }

  static const Field* static_primitive_read_by(const Fact& fact) {
    if (fact.kind != Fact::Kind::kFieldValue) return nullptr;
    const Field& field = fact.cls->fields[fact.index];
    return field.is_static() && field.type != BasicType::kReference ? &field : nullptr;
  }

  bool read_relocations(std::vector<Relocation>& relocations) {
    relocations.resize(number());
    for (Relocation& relocation : relocations) {
      relocation.kind = in_.read<Relocation::Kind>();
      relocation.offset = number();
      relocation.target = find_target(relocation.kind, number<uint64_t>());
      relocation.addend = number<int32_t>();
      if (relocation.target == 0) return false;
    }
    return true;
  }

  Address find_target(Relocation::Kind kind, uint64_t name) const {
    switch (kind) {
      case Relocation::Kind::kStub:
        return stub_with_number(name);
      case Relocation::Kind::kFunction:
        return function_with_number(name);
      case Relocation::Kind::kClass:
        return address_of(symbols_.class_at(name));
      case Relocation::Kind::kMethod:
        return address_of(symbols_.method_at(name));
      case Relocation::Kind::kRootSlot:
        return address_of(objects_[name]);
      case Relocation::Kind::kCounter:
        return address_of(Profile::of(*symbols_.method_at(name)));
    }
    BROMO_UNREACHABLE();
  }

  void read_tables(FrameTables& tables) {
    tables.frame_size = number();
    in_.read_list(tables.sites);
    in_.read_list(tables.null_checks);
    in_.read_list(tables.raw_accesses);
    in_.read_list(tables.records);
    tables.scopes.resize(number());
    for (Scope& scope : tables.scopes) {
      scope = {read_method(),      number<Bci>(),      number<int32_t>() + Scope::kNoCaller,
               number<uint16_t>(), number<uint16_t>(), number<uint16_t>(),
               number<bool>()};
    }
    tables.addresses.resize(number());
    for (uint32_t& address : tables.addresses) {
      address = in_.read<bool>() ? address_of(objects_[number()]) : address_of(read_class());
    }
  }

  Thread& thread_;
  RecordReader in_;
  Facts& facts_;
  SymbolReader symbols_;
  std::vector<Object**> objects_{nullptr};
};

}  // namespace

bool Obstacle::is_still_there() const {
  if (missing_class != 0) return class_with_identity(missing_class) == nullptr;
  if (uninitialized_class == 0) return false;
  Class* cls = class_with_identity(uninitialized_class);
  return cls == nullptr || !cls->is_initialized();
}

std::optional<Obstacle> decode_code(Thread& thread, std::span<const uint8_t> record, Facts& facts,
                                    CompiledCode& code) {
  return Decoder(thread, record, facts).run(code);
}

}  // namespace bromo::cache
