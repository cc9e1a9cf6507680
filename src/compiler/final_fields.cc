#include "compiler/final_fields.h"

#include <map>
#include <mutex>
#include <set>

#include "classfile/descriptor.h"
#include "classfile/instruction.h"
#include "loading/modules.h"
#include "model/class.h"

namespace bromo {
namespace {

bool trusts_final_fields(const Class& cls) {
  if (cls.is_hidden || (cls.super != nullptr && cls.super->name == "java/lang/Record")) return true;
  if (!cls.is_trusted) return false;
  std::string_view package = package_of(cls.name);
  return package == "java/lang" || package == "java/lang/invoke" ||
         package.starts_with("jdk/internal/foreign") || package == "jdk/internal/reflect" ||
         package == "jdk/internal/vm/vector" || package == "jdk/incubator/vector" ||
         cls.name.starts_with("java/util/Optional") ||
         cls.name.starts_with("java/util/ImmutableCollections$") ||
         (package == "java/util/concurrent/atomic" && cls.name.ends_with("FieldUpdaterImpl")) ||
         package == "java/util/stream";
}

// The boot and platform loaders also serve the user's classes, but only in unnamed modules.
bool is_of_jdk(const Class& cls) { return cls.is_trusted && module_of(cls).is_named(); }

// The hashes of the fields that the class writes outside the initialisers of their kind.
std::set<uint32_t> find_late_writes(const Class& cls) {
  std::set<uint32_t> written;
  for (const Method& method : cls.methods) {
    for (Instruction instruction : Instructions(method.shape->code.span())) {
      if (instruction.op() != Op::kPutstatic && instruction.op() != Op::kPutfield) continue;
      if (method.name() == (instruction.op() == Op::kPutstatic ? "<clinit>" : "<init>")) continue;
      MemberReference field = cls.shape->member_at(instruction.cp_index());
      written.insert(member_hash(field.name, field.descriptor));
    }
  }
  return written;
}

}  // namespace

bool is_written_late(const Field& field) {
  constexpr uint16_t kFirstStrictVersion = 53;
  const Class& holder = *field.holder;
  if (holder.shape->major_version >= kFirstStrictVersion) return false;
  static std::mutex mutex;
  static std::map<Digest, std::set<uint32_t>> late_writes;
  std::lock_guard lock(mutex);
  auto [entry, is_new] = late_writes.try_emplace(holder.shape->digest);
  if (is_new) entry->second = find_late_writes(holder);
  return entry->second.contains(field.shape->hash);
}

bool is_truly_final(const Field& field) {
  return field.flags.is_final() && !field.is_static() && trusts_final_fields(*field.holder) &&
         !is_call_site_target(field) && !is_written_late(field);
}

bool is_call_site_target(const Field& field) {
  return field.holder->name == "java/lang/invoke/CallSite" && field.name() == "target";
}

bool is_standard_stream(const Field& field) {
  return field.holder->name == "java/lang/System" && field.descriptor().starts_with("Ljava/io/");
}

bool may_be_private(const Field& field, bool is_object_private) {
  const Class& holder = *field.holder;
  if (field.name() == "$VALUES" && field.flags.has(AccessFlags::kSynthetic)) return false;
  if (field.is_static()) return !is_of_jdk(holder) && field.shape->constant_value == CpIndex{0};
  if (!is_of_jdk(holder)) return is_object_private;
  if (package_of(holder.name) == "java/lang/invoke") return field.name().starts_with("arg");
  return is_object_private && holder.name != "java/lang/Enum" &&
         !holder.name.ends_with("FieldUpdaterImpl");
}

}  // namespace bromo
