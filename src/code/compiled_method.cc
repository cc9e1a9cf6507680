#include "code/compiled_method.h"

#include <algorithm>
#include <bit>
#include <iterator>

namespace bromo {

CompiledMethod::CompiledMethod(CompiledCode& code, std::vector<Object**> roots)
    : identity_(code.identity), tables_(std::move(code.tables)), roots_(std::move(roots)) {
  tables_.sites.shrink_to_fit();
  tables_.null_checks.shrink_to_fit();
  tables_.scopes.shrink_to_fit();
  tables_.records.shrink_to_fit();
  std::ranges::copy_if(code.facts, std::back_inserter(changeable_facts_), &Fact::can_change);
}

std::unique_ptr<CompiledMethod> CompiledMethod::create(CompiledCode code,
                                                       std::vector<Object**> roots) {
  std::unique_ptr<CompiledMethod> compiled(new CompiledMethod(code, std::move(roots)));
  compiled->block_ = code_heap::allocate(code.bytes.size(), CodeKind::kCompiled, compiled.get());
  if (compiled->block_ == nullptr) return nullptr;
  copy_and_relocate(code.bytes, code.relocations, compiled->entry());
  return compiled;
}

CompiledMethod::~CompiledMethod() {
  if (block_ != nullptr) code_heap::free(*block_);
  for (Object** root : roots_) global_roots().remove(root);
}

RecordReader CompiledMethod::record_at(Address pc) const {
  auto offset = static_cast<uint32_t>(pc - entry());
  auto site = std::ranges::lower_bound(tables_.sites, offset, {}, &FrameTables::Site::offset);
  BROMO_CHECK(site != tables_.sites.end() && site->offset == offset);
  return RecordReader(&tables_.records[site->record]);
}

void CompiledMethod::for_each_reference(Address pc, Address fp, Address callee_fp,
                                        RootVisitor visit) const {
  auto visit_unless_null = [&](Address slot) {
    if (*pointer_at<Object*>(slot) != nullptr) visit(pointer_at<Object*>(slot));
  };
  RecordReader record = record_at(pc);
  record.read_header();
  for (uint32_t registers = record.read_number(); registers != 0; registers &= registers - 1) {
    visit_unless_null(
        address_of(&SavedRegisters::below(callee_fp).values[std::countr_zero(registers)]));
  }
  for (uint32_t count = record.read_number(); count > 0; count--) {
    visit_unless_null(slot_address(fp, record.read_number()));
  }
}

Address CompiledMethod::null_check_continuation(Address faulting_pc) const {
  auto offset = static_cast<uint32_t>(faulting_pc - entry());
  const auto& checks = tables_.null_checks;
  auto check = std::ranges::lower_bound(checks, offset, {}, &FrameTables::NullCheck::offset);
  return check != checks.end() && check->offset == offset ? entry() + check->continuation : 0;
}

}  // namespace bromo
