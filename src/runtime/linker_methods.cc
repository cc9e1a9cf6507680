#include "runtime/linker_methods.h"

#include <mutex>
#include <new>
#include <string>
#include <unordered_map>

#include "classfile/big_endian.h"
#include "classfile/descriptor.h"
#include "classfile/primitives.h"
#include "code/stubs.h"
#include "model/class_storage.h"
#include "objects/exceptions.h"
#include "runtime/member_name.h"
#include "runtime/method_entry.h"

namespace bromo {
namespace {

struct LinkerName {
  MethodKind kind;
  std::string_view name;
};
constexpr LinkerName kLinkerNames[] = {
    {MethodKind::kInvokeBasic, "invokeBasic"},
    {MethodKind::kLinkToStatic, "linkToStatic"},
    {MethodKind::kLinkToSpecial, "linkToSpecial"},
    {MethodKind::kLinkToVirtual, "linkToVirtual"},
    {MethodKind::kLinkToInterface, "linkToInterface"},
    {MethodKind::kLinkToNative, "linkToNative"},
};

constinit BootClass handle_class{"java/lang/invoke/MethodHandle"};
constinit BootClass form_class{"java/lang/invoke/LambdaForm"};
constinit BootClass member_name_class{member_name::kClassName};
constinit BootClass entry_point_class{"jdk/internal/foreign/abi/NativeEntryPoint"};

constinit MethodHandleLayout layout{};

// Linkers are never unloaded.
struct LinkerTable {
  std::mutex mutex;
  std::unordered_map<std::string, Method*> by_name_and_descriptor;
};

LinkerTable& linker_table() {
  static LinkerTable table;
  return table;
}

std::string_view name_of(MethodKind kind) {
  return std::ranges::find(kLinkerNames, kind, &LinkerName::kind)->name;
}

std::string_view erase_type(std::string_view descriptor) {
  BasicType type = computational_type(basic_type_of(descriptor[0]));
  if (type == BasicType::kReference) return "Ljava/lang/Object;";
  return type == BasicType::kInt ? "I" : descriptor;
}

std::string erase(std::string_view descriptor) {
  std::string erased = "(";
  Parameters parameters(descriptor);
  while (parameters.has_next()) erased += erase_type(parameters.next());
  erased += ')';
  erased += erase_type(parameters.result());
  return erased;
}

constexpr size_t kTextLengthSize = 2;

// Writes `text` as a class file would have it, and returns the address after it.
uint8_t* place_text(RelativeText& field, uint8_t* at, std::string_view text) {
  write_u2(at, static_cast<uint32_t>(text.size()));
  field.set(reinterpret_cast<char*>(at + kTextLengthSize));
  return std::copy(text.begin(), text.end(), at + kTextLengthSize);
}

// One block holds the Method, its shape and their texts. Null if metaspace is full.
Method* new_linker(Class& holder, MethodKind kind, std::string_view descriptor) {
  std::string_view name = name_of(kind);
  size_t text_size = 2 * kTextLengthSize + name.size() + descriptor.size();
  auto* block = static_cast<uint8_t*>(
      holder.storage->allocate(sizeof(Method) + sizeof(MethodShape) + text_size));
  if (block == nullptr) return nullptr;

  auto* shape = new (block + sizeof(Method)) MethodShape{};
  uint8_t* texts = block + sizeof(Method) + sizeof(MethodShape);
  place_text(shape->descriptor, place_text(shape->name, texts, name), descriptor);
  bool has_receiver = kind == MethodKind::kInvokeBasic;
  shape->hash = member_hash(name, descriptor);
  shape->flags.bits = AccessFlags::kNative | AccessFlags::kSynthetic | AccessFlags::kFinal |
                      (has_receiver ? 0 : AccessFlags::kStatic);
  shape->argument_slots = parameter_slots(descriptor) + (has_receiver ? 1 : 0);
  shape->return_type = basic_type_of(return_descriptor(descriptor)[0]);

  auto* method = new (block) Method(holder, *shape);
  method->kind = kind;
  // If the code heap is full, the first call tries again and throws.
  Address stub = entry_services.linker_stub_for(*method);
  method->entry = stub != 0 ? stub : stubs.prepare_entry;
  return method;
}

}  // namespace

std::optional<MethodKind> linker_kind(const Method& declared) {
  if (!handle_class.is(*declared.holder)) return {};
  const auto* found = std::ranges::find(kLinkerNames, declared.name(), &LinkerName::name);
  if (found == std::end(kLinkerNames)) return {};
  return found->kind;
}

Result<Method*> linker_method(Thread& thread, MethodKind kind, std::string_view descriptor) {
  Class* handle = BROMO_TRY(handle_class.initialize(thread));
  Class* form = BROMO_TRY(form_class.load(thread));
  Class* member = BROMO_TRY(member_name_class.load(thread));
  Class* entry_point =
      kind == MethodKind::kLinkToNative ? BROMO_TRY(entry_point_class.load(thread)) : nullptr;
  std::string erased = erase(descriptor);
  {
    LinkerTable& table = linker_table();
    std::lock_guard lock(table.mutex);
    if (table.by_name_and_descriptor.empty()) {
      layout = {handle->find_field("form")->offset, form->find_field("vmentry")->offset,
                member_name::target.offset_in(*member)};
    }
    if (entry_point != nullptr) {
      layout.entry_point_stub = entry_point->find_field("downcallStubAddress")->offset;
    }
    Method*& linker = table.by_name_and_descriptor[std::string(name_of(kind)) + erased];
    if (linker == nullptr) linker = new_linker(*handle, kind, erased);
    if (linker != nullptr) return linker;
  }
  return raise_out_of_memory(thread, Exhausted::kMetaspace);
}

const MethodHandleLayout& method_handle_layout() { return layout; }

Method* entry_of_method_handle(Object* handle) {
  Object* form = load_field(handle, layout.handle_form);
  Object* member = form != nullptr ? load_field(form, layout.form_vmentry) : nullptr;
  if (member == nullptr) return nullptr;
  return pointer_at<Method>(member->field<uint32_t>(layout.member_name_target));
}

}  // namespace bromo
