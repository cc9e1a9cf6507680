#include "cache/code/symbols.h"

#include <mutex>
#include <unordered_set>

#include "cache/store.h"
#include "gc/barrier.h"
#include "loading/building/definition.h"
#include "loading/identities.h"
#include "loading/loader.h"
#include "runtime/linker_methods.h"

namespace bromo::cache {
namespace {

Digest name_key(uint64_t identity) { return combine(identity); }

bool is_loadable_by_vm(const Class& cls) {
  return cls.loader == &boot_loader() && !cls.is_hidden && !cls.is_primitive();
}

template <typename T>
T* or_null(Thread& thread, Result<T*> result) {
  if (!result.ok()) thread.pending_exception = nullptr;
  return std::move(result).value_or(nullptr);
}

// JVMS 5.3 lets a VM load early, and only an agent could notice the boot loader doing so.
Class* load_by_identity(Thread& thread, uint64_t identity) {
  if (agent_events != nullptr) return nullptr;
  std::vector<uint8_t> name = read(RecordKind::kClassName, name_key(identity));
  if (name.empty()) return nullptr;
  std::string_view text(reinterpret_cast<const char*>(name.data()), name.size());
  Class* cls = or_null(thread, load_boot_class_or_null(thread, text));
  return cls != nullptr && cls->identity == identity ? cls : nullptr;
}

}  // namespace

Digest member_key(const Class& holder, size_t index) { return combine(holder.identity, index); }

size_t index_of(const Method& method) { return &method - method.holder->methods.data(); }

bool has_lasting_name(const Method& method) {
  return method.kind == MethodKind::kDeclared && method.holder->identity != 0;
}

uint32_t SymbolWriter::number_of(const Class* cls) {
  if (cls == nullptr) return 0;
  auto [entry, is_new] = numbers_.try_emplace(cls, classes_.size() + 1);
  if (is_new) classes_.push_back(cls);
  is_complete_ &= cls->element().identity != 0;
  return entry->second;
}

uint32_t SymbolWriter::number_of(const Method* method) {
  if (method == nullptr) return 0;
  number_of(method->holder.get());
  auto [entry, is_new] = numbers_.try_emplace(method, methods_.size() + 1);
  if (is_new) methods_.push_back(method);
  is_complete_ &= method->is_linker() || has_lasting_name(*method);
  return entry->second;
}

void SymbolWriter::write(RecordWriter& out) const {
  out.write_number(classes_.size());
  for (const Class* cls : classes_) {
    out.write(cls->element().identity);
    out.write_number(cls->is_array() ? cls->name.find_first_not_of('[') : 0);
  }
  out.write_number(methods_.size());
  for (const Method* method : methods_) {
    out.write(method->kind);
    if (method->is_linker()) {
      out.write_text(method->descriptor());
    } else {
      out.write_number(numbers_.at(method->holder.get()));
      out.write_number(index_of(*method));
    }
  }
}

void SymbolWriter::save_boot_names() const {
  static std::mutex mutex;
  static std::unordered_set<uint64_t> saved;
  std::lock_guard lock(mutex);
  for (const Class* named : classes_) {
    const Class& cls = named->element();
    if (!is_loadable_by_vm(cls) || !saved.insert(cls.identity).second) continue;
    if (may_contain(RecordKind::kClassName, name_key(cls.identity))) continue;
    put(RecordKind::kClassName, name_key(cls.identity),
        {reinterpret_cast<const uint8_t*>(cls.name.data()), cls.name.size()});
  }
}

bool SymbolReader::read(Thread& thread, RecordReader& in) {
  size_t class_count = in.read_number();
  classes_.reserve(class_count + 1);
  for (size_t i = 0; i < class_count; i++) {
    if (classes_.emplace_back(read_class(thread, in)) == nullptr) return false;
  }
  size_t method_count = in.read_number();
  methods_.reserve(method_count + 1);
  for (size_t i = 0; i < method_count; i++) {
    if (methods_.emplace_back(read_method(thread, in)) == nullptr) return false;
  }
  return true;
}

Class* SymbolReader::read_class(Thread& thread, RecordReader& in) {
  auto identity = in.read<uint64_t>();
  Class* cls = class_with_identity(identity);
  if (cls == nullptr) cls = load_by_identity(thread, identity);
  if (cls == nullptr) {
    missing_class_ = identity;
    return nullptr;
  }
  thread.handle(load_weak_root(cls->mirror_slot));
  for (size_t dimensions = in.read_number(); dimensions > 0 && cls != nullptr; dimensions--) {
    cls = or_null(thread, array_class_of(thread, *cls));
  }
  return cls;
}

Method* SymbolReader::read_method(Thread& thread, RecordReader& in) const {
  auto kind = in.read<MethodKind>();
  if (kind != MethodKind::kDeclared) {
    return or_null(thread, linker_method(thread, kind, in.read_text()));
  }
  Class* holder = classes_[in.read_number()];
  return &holder->methods[in.read_number()];
}

}  // namespace bromo::cache
