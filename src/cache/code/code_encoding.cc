// Turns a compilation into a record that names nothing by its address.
#include <algorithm>
#include <array>
#include <cstring>
#include <set>
#include <unordered_map>

#include "cache/code/code_record.h"
#include "cache/code/symbols.h"
#include "cache/code/vm_addresses.h"
#include "model/profile.h"

namespace bromo::cache {
namespace {

class Encoder {
 public:
  explicit Encoder(const CompiledCode& code) : code_(code) {}

  std::optional<RecordWriter> run() {
    write_preconditions();
    write_facts();
    write_bytes();
    write_relocations();
    write_tables();
    if (!is_complete_ || !symbols_.is_complete()) return std::nullopt;
    symbols_.save_boot_names();
    RecordWriter record;
    symbols_.write(record);
    record.append(out_);
    return record;
  }

 private:
  void write_preconditions() {
    std::set<uint32_t> initialized;
    for (const Fact& fact : code_.facts) {
      if (fact.kind == Fact::Kind::kInitialized) initialized.insert(symbols_.number_of(fact.cls));
    }
    out_.write_number(initialized.size());
    for (uint32_t number : initialized) out_.write_number(number);
  }

  // A question that was asked twice is saved once.
  void write_facts() {
    using Numbers = std::array<uint64_t, 10>;
    std::set<Numbers> seen;
    std::vector<const Numbers*> in_order;
    for (const Fact& fact : code_.facts) {
      if (fact.kind == Fact::Kind::kInitialized) continue;
      is_complete_ &= !fact.is_private;
      const Fact::Answer& answer = fact.answer;
      if (answer.object != nullptr) objects_.try_emplace(answer.object, objects_.size() + 1);
      auto [numbers, is_new] =
          seen.insert({to_number(fact.kind), fact.detail, fact.index, symbols_.number_of(fact.cls),
                       symbols_.number_of(fact.method), number_of(fact.object),
                       symbols_.number_of(answer.cls), symbols_.number_of(answer.method),
                       number_of(answer.object), static_cast<uint64_t>(answer.bits)});
      if (is_new) in_order.push_back(&*numbers);
    }
    out_.write_number(in_order.size());
    for (const Numbers* numbers : in_order) {
      for (uint64_t number : *numbers) out_.write_number(number);
    }
  }

  uint32_t number_of(Object** root) {
    if (root == nullptr) return 0;
    auto found = objects_.find(root);
    is_complete_ &= found != objects_.end();
    return found == objects_.end() ? 0 : found->second;
  }

  // Without this run's addresses, so that the same code makes the same record.
  void write_bytes() {
    std::vector<uint8_t> bytes = code_.bytes;
    for (const Relocation& relocation : code_.relocations) {
      std::memset(&bytes[relocation.offset], 0, relocation.width());
    }
    out_.write_list(bytes);
  }

  void write_relocations() {
    out_.write_number(code_.relocations.size());
    for (Relocation relocation : code_.relocations) {
      std::optional<uint64_t> target = name_target(relocation);
      is_complete_ &= target.has_value();
      out_.write(relocation.kind);
      out_.write_number(relocation.offset);
      out_.write_number(target.value_or(0));
      out_.write_number(static_cast<uint32_t>(relocation.addend));
    }
  }

  std::optional<uint64_t> name_target(Relocation& relocation) {
    switch (relocation.kind) {
      case Relocation::Kind::kStub:
        return number_of_stub(relocation.target);
      case Relocation::Kind::kFunction:
        return number_of_function(relocation.target);
      case Relocation::Kind::kClass:
        return symbols_.number_of(pointer_at<Class>(relocation.target));
      case Relocation::Kind::kMethod:
        return symbols_.number_of(pointer_at<Method>(relocation.target));
      case Relocation::Kind::kRootSlot:
        return number_of(pointer_at<Object*>(relocation.target));
      case Relocation::Kind::kCounter:
        return name_counter(relocation);
    }
    BROMO_UNREACHABLE();
  }

  // By the method whose profile it is in. Its offset there goes into the addend.
  std::optional<uint64_t> name_counter(Relocation& relocation) {
    auto is_in_profile_of = [&](const Method& method) {
      Address offset = relocation.target - address_of(Profile::find(method));
      if (Profile::find(method) == nullptr || offset >= Profile::size_for(method)) return false;
      relocation.addend += static_cast<int32_t>(offset);
      return true;
    };
    if (is_in_profile_of(*code_.identity.method)) return symbols_.number_of(code_.identity.method);
    for (const Fact& fact : code_.facts) {
      if (fact.kind == Fact::Kind::kInlined && is_in_profile_of(*fact.method)) {
        return symbols_.number_of(fact.method);
      }
    }
    return std::nullopt;
  }

  void write_tables() {
    const FrameTables& tables = code_.tables;
    out_.write_number(tables.frame_size);
    out_.write_list(tables.sites);
    out_.write_list(tables.null_checks);
    out_.write_list(tables.raw_accesses);
    out_.write_list(tables.records);
    out_.write_number(tables.scopes.size());
    for (const Scope& scope : tables.scopes) {
      for (uint32_t number : std::initializer_list<uint32_t>{
               symbols_.number_of(scope.method.get()), to_number(scope.bci),
               static_cast<uint32_t>(scope.caller - Scope::kNoCaller), scope.local_count,
               scope.operand_count, scope.lock_count, scope.is_in_call}) {
        out_.write_number(number);
      }
    }
    out_.write_number(tables.addresses.size());
    for (Address address : tables.addresses) {
      bool is_object = objects_.contains(pointer_at<Object*>(address));
      out_.write(is_object);
      out_.write_number(is_object ? number_of(pointer_at<Object*>(address))
                                  : symbols_.number_of(pointer_at<Class>(address)));
    }
  }

  const CompiledCode& code_;
  SymbolWriter symbols_;
  std::unordered_map<Object**, uint32_t> objects_;
  RecordWriter out_;
  bool is_complete_ = true;
};

}  // namespace

std::optional<RecordWriter> encode_code(const CompiledCode& code) { return Encoder(code).run(); }

}  // namespace bromo::cache
