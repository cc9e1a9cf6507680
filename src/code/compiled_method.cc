#include "code/compiled_method.h"

#include <algorithm>
#include <array>
#include <bit>
#include <iterator>
#include <optional>

#include "model/class.h"

namespace bromo {
namespace {

// The records that were found lately, since stack walks meet the same few calls again and again.
// An entry holds a return address, all of which fit in 32 bits, and above it its record's position.
class RecentSites {
 public:
  std::optional<uint32_t> find(Address pc) {
    uint64_t entry = entry_for(pc).load(std::memory_order_relaxed);
    if (static_cast<uint32_t>(entry) != pc) return std::nullopt;
    return entry >> 32;
  }
  void add(Address pc, uint64_t record) {
    entry_for(pc).store(record << 32 | pc, std::memory_order_relaxed);
  }
  void forget(Address pc) {
    if (find(pc)) entry_for(pc).store(0, std::memory_order_relaxed);
  }

 private:
  // No call is shorter than two bytes.
  std::atomic<uint64_t>& entry_for(Address pc) { return entries_[pc / 2 % entries_.size()]; }

  std::array<std::atomic<uint64_t>, 2048> entries_;
};

constinit RecentSites recent_sites;

[[gnu::noinline]] uint32_t search_for_record(const FrameTables& tables, Address entry, Address pc) {
  auto offset = static_cast<uint32_t>(pc - entry);
  auto site = std::ranges::lower_bound(tables.sites, offset, {}, &FrameTables::Site::offset);
  BROMO_CHECK(site != tables.sites.end() && site->offset == offset);
  recent_sites.add(pc, site->record);
  return site->record;
}

}  // namespace

CompiledMethod::CompiledMethod(CompiledCode& code, std::span<Object** const> roots)
    : identity_(code.identity),
      anchors_(anchors_of(code)),
      roots_(place_roots(code, anchors_, roots)),
      tables_(std::move(code.tables)) {
  tables_.sites.shrink_to_fit();
  tables_.null_checks.shrink_to_fit();
  tables_.scopes.shrink_to_fit();
  tables_.records.shrink_to_fit();
  std::ranges::copy_if(code.facts, std::back_inserter(changeable_facts_), &Fact::can_change);
  sources_.emplace_back(&method());
  for (const Fact& fact : code.facts) {
    if (fact.kind == Fact::Kind::kInlined) sources_.emplace_back(fact.method);
  }
}

std::unique_ptr<CompiledMethod> CompiledMethod::create(CompiledCode code,
                                                       std::span<Object** const> roots) {
  std::unique_ptr<CompiledMethod> compiled(new CompiledMethod(code, roots));
  compiled->block_ = code_heap::allocate(code.bytes.size(), CodeKind::kCompiled, compiled.get());
  if (compiled->block_ == nullptr) return nullptr;
  copy_and_relocate(code.bytes, code.relocations, compiled->entry());
  return compiled;
}

CompiledMethod::~CompiledMethod() {
  if (block_ != nullptr) {
    for (FrameTables::Site site : tables_.sites) recent_sites.forget(entry() + site.offset);
    code_heap::free(*block_);
  }
  for (auto [table, slot] : roots_) table->remove(slot);
  if (keeper != nullptr) weak_roots().remove(keeper);
}

SiteReader CompiledMethod::record_at(Address pc) const {
  std::optional<uint32_t> recent = recent_sites.find(pc);
  return SiteReader(&tables_.records[recent ? *recent : search_for_record(tables_, entry(), pc)]);
}

void CompiledMethod::for_each_reference(Address pc, Address fp, Address callee_fp,
                                        RootVisitor visit) const {
  SiteReader record = record_at(pc);
  record.read_header();
  for (uint32_t registers = record.read_number(); registers != 0; registers &= registers - 1) {
    uint64_t& saved = SavedRegisters::below(callee_fp).values[std::countr_zero(registers)];
    visit(reinterpret_cast<Object**>(&saved));
  }
  for (uint32_t count = record.read_number(); count > 0; count--) {
    visit(pointer_at<Object*>(slot_address(fp, record.read_number())));
  }
}

Address CompiledMethod::raw_access_continuation(Address faulting_pc) const {
  for (auto [start, end, continuation] : tables_.raw_accesses) {
    if (faulting_pc >= entry() + start && faulting_pc < entry() + end)
      return entry() + continuation;
  }
  return 0;
}

Address CompiledMethod::null_check_continuation(Address faulting_pc) const {
  auto offset = static_cast<uint32_t>(faulting_pc - entry());
  const auto& checks = tables_.null_checks;
  auto check = std::ranges::lower_bound(checks, offset, {}, &FrameTables::NullCheck::offset);
  return check != checks.end() && check->offset == offset ? entry() + check->continuation : 0;
}

}  // namespace bromo
