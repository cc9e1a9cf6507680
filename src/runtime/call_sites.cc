// JVMS 5.4.3.5 and 5.4.3.6. The VM resolves the ingredients, and MethodHandleNatives does the rest.
// No lock is held meanwhile, so several threads may run one bootstrap method; see `settle`.
#include "runtime/call_sites.h"

#include <new>
#include <vector>

#include "base/jdk_release.h"
#include "classfile/attributes.h"
#include "classfile/descriptor.h"
#include "loading/life_cycle.h"
#include "loading/loader.h"
#include "loading/resolution.h"
#include "model/class_storage.h"
#include "objects/boxes.h"
#include "objects/exceptions.h"
#include "objects/strings.h"
#include "runtime/bootstraps/bootstraps.h"
#include "runtime/linker_methods.h"
#include "runtime/member_name.h"

namespace bromo {
namespace {

// In Resolution::info, with no target: the entry has a remembered error.
constexpr uint32_t kHasFailed = 1 << 5;

constexpr std::string_view kNatives = "java/lang/invoke/MethodHandleNatives";
constinit JavaMethod find_method_type{
    kNatives, "findMethodHandleType",
    "(Ljava/lang/Class;[Ljava/lang/Class;)Ljava/lang/invoke/MethodType;"};
constinit JavaMethod link_method_handle{
    kNatives, "linkMethodHandleConstant",
    "(Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;Ljava/lang/Object;)"
    "Ljava/lang/invoke/MethodHandle;"};

// An upcall that runs a bootstrap method, in both of its forms.
struct BootstrapUpcall {
  JavaMethod with_index, without_index;
};
constinit BootstrapUpcall link_dynamic_constant{
    {kNatives, "linkDynamicConstant",
     "(Ljava/lang/Object;ILjava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;)"
     "Ljava/lang/Object;"},
    {kNatives, "linkDynamicConstant",
     "(Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;)"
     "Ljava/lang/Object;"}};
constinit BootstrapUpcall link_call_site{
    {kNatives, "linkCallSite",
     "(Ljava/lang/Object;ILjava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;"
     "[Ljava/lang/Object;)Ljava/lang/invoke/MemberName;"},
    {kNatives, "linkCallSite",
     "(Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;"
     "[Ljava/lang/Object;)Ljava/lang/invoke/MemberName;"}};
constinit JavaMethod link_method{
    kNatives, "linkMethod",
    "(Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;Ljava/lang/Object;[Ljava/lang/Object;)"
    "Ljava/lang/invoke/MemberName;"};

constinit BootClass class_class{"java/lang/Class"};
constinit BootClass object_class{"java/lang/Object"};

// Resolves an entry once for all threads: the first outcome to be published, a value or a
// LinkageError, is that of every attempt. Any other exception leaves the entry open.
template <typename T>
Result<T*> settle(Thread& thread, Class& cls, uint32_t entry,
                  FunctionRef<Result<Resolution>()> attempt) {
  std::atomic<Resolution>& shared = cls.resolved[entry].value;
  Resolution first = shared.load(std::memory_order_acquire);
  if (first.target == 0 && first.info != kHasFailed) {
    HandleScope scope(thread);
    Result<Resolution> outcome = attempt();
    if (!outcome.ok()) {
      if (!is_pending(thread, Throwable::kLinkageError)) return Thrown{};
      static_cast<void>(remember_resolution_error(thread, cls, entry));
    }
    Resolution mine = outcome.ok() ? outcome.value() : Resolution{.info = kHasFailed};
    if (shared.compare_exchange_strong(first, mine)) {
      if (!outcome.ok()) return Thrown{};
      return mine.as<T>();
    }
    thread.pending_exception = nullptr;
  }
  if (first.target != 0) return first.as<T>();
  BROMO_TRY(rethrow_earlier_resolution_error(thread, cls, entry));
  return raise(thread, Throwable::kLinkageError, "An earlier attempt at linking failed");
}

Result<Handle<>> resolve_method_type(Thread& thread, Class& from, std::string_view descriptor) {
  Handle<Array> types = BROMO_TRY(class_class.allocate_array(thread, parameter_count(descriptor)));
  Parameters parameters(descriptor);
  for (int32_t i = 0; parameters.has_next(); i++) {
    Class* type = BROMO_TRY(resolve_type(thread, from, parameters.next()));
    store_element(types.get(), i, type->mirror());
  }
  Class* result = BROMO_TRY(resolve_type(thread, from, parameters.result()));
  return find_method_type.call<Handle<>>(thread, mirror_of(*result), types);
}

// A MethodType for a method descriptor, and a Class for a field descriptor.
Result<Handle<>> resolve_descriptor(Thread& thread, Class& from, std::string_view descriptor) {
  if (descriptor[0] == '(') return resolve_method_type(thread, from, descriptor);
  return mirror_of(*BROMO_TRY(resolve_type(thread, from, descriptor)));
}

Result<void> check_reference_tag(Thread& thread, Class& from, CpIndex member, Class& named,
                                 CpIndex handle) {
  CpTag tag = from.shape->tag_at(member);
  if (tag == CpTag::kFieldref || named.is_interface() == (tag == CpTag::kInterfaceMethodref)) {
    return {};
  }
  auto tag_name = [](bool is_interface) {
    return is_interface ? "CONSTANT_InterfaceMethodRef" : "CONSTANT_MethodRef";
  };
  MemberReference method = from.shape->member_at(member);
  return raise(thread, Throwable::kIncompatibleClassChangeError,
               "Inconsistent constant pool data in classfile for class {}. Method '{}' at index {} "
               "is {} and should be {}",
               named.name, source_method_name(named.name, method.name, method.descriptor),
               to_number(handle), tag_name(!named.is_interface()), tag_name(named.is_interface()));
}

// JVMS 5.4.3.5 resolves the member before its type, but the library wants the type first.
Thrown prefer_missing_member(Thread& thread, Class& named, const MemberReference& member) {
  Handle<> type_error = thread.take_exception();
  if (member.descriptor[0] != '(') {
    BROMO_TRY(resolve_field(thread, nullptr, named, member.name, member.descriptor));
  } else {
    auto resolve = named.is_interface() ? resolve_interface_method : resolve_method;
    BROMO_TRY(resolve(thread, nullptr, named, member.name, member.descriptor));
  }
  return thread.rethrow(type_error);
}

Result<Handle<>> resolve_method_handle(Thread& thread, Class& from, CpIndex index) {
  MethodHandleReference handle = from.shape->method_handle_at(index);
  MemberReference member = from.shape->member_at(handle.member);
  Class* named = BROMO_TRY(resolve_class(thread, from, member.class_index));
  BROMO_TRY(check_reference_tag(thread, from, handle.member, *named, index));
  Handle<> name = BROMO_TRY(intern_string(thread, member.name));
  Result<Handle<>> type = resolve_descriptor(thread, from, member.descriptor);
  if (!type.ok()) return prefer_missing_member(thread, *named, member);
  return link_method_handle.call<Handle<>>(thread, mirror_of(from), int32_t{to_number(handle.kind)},
                                           mirror_of(*named), name, type.value());
}

// As the library expects them: null for none, a lone one as it is, and otherwise an Object[].
Result<Handle<>> resolve_arguments(Thread& thread, Class& from, std::span<const CpIndex> indices) {
  if (indices.empty()) return Handle<>();
  auto count = static_cast<int32_t>(indices.size());
  Handle<Array> arguments = BROMO_TRY(object_class.allocate_array(thread, count));
  for (int32_t i = 0; i < count; i++) {
    HandleScope scope(thread);
    Handle<> argument = BROMO_TRY(resolve_constant(thread, from, indices[i]));
    store_element(arguments.get(), i, argument.get());
  }
  Object* first = load_element(arguments.get(), 0);
  if (count == 1 && first != nullptr && !first->cls()->is_array()) return thread.handle(first);
  return arguments;
}

// Has `link` run the bootstrap method of a Dynamic or InvokeDynamic entry.
template <typename... Extra>
Result<Handle<>> bootstrap(Thread& thread, Class& from, CpIndex index, BootstrapUpcall& link,
                           Extra... extra) {
  // A constant may be its own argument, and that recursion passes through no Java frame.
  if (address_of(__builtin_frame_address(0)) < thread.stack_limit) {
    return raise_stack_overflow(thread);
  }
  DynamicReference dynamic = from.shape->dynamic_at(index);
  BootstrapMethod method = bootstrap_method(*from.shape, dynamic.bootstrap_index);
  Handle<> handle = BROMO_TRY(resolve_constant(thread, from, method.method_handle));
  Handle<> name = BROMO_TRY(intern_string(thread, dynamic.name));
  Handle<> type = BROMO_TRY(resolve_descriptor(thread, from, dynamic.descriptor));
  Handle<> arguments = BROMO_TRY(resolve_arguments(thread, from, method.arguments));
  if (!jdk_release().upcalls_take_constant_index) {
    return link.without_index.call<Handle<>>(thread, mirror_of(from), handle, name, type, arguments,
                                             extra...);
  }
  return link.with_index.call<Handle<>>(thread, mirror_of(from), int32_t{to_number(index)}, handle,
                                        name, type, arguments, extra...);
}

Result<Handle<>> compute_constant(Thread& thread, Class& from, CpIndex index) {
  switch (from.shape->tag_at(index)) {
    case CpTag::kMethodType:
      return resolve_method_type(thread, from, from.shape->text_at(index));
    case CpTag::kMethodHandle:
      return resolve_method_handle(thread, from, index);
    default:
      return bootstrap(thread, from, index, link_dynamic_constant);
  }
}

Result<Handle<>> resolve_computed_constant(Thread& thread, Class& from, CpIndex index) {
  auto attempt = [&]() -> Result<Resolution> {
    Handle<> value = BROMO_TRY(compute_constant(thread, from, index));
    return Resolution{.target = Low(from.storage->roots().add(value.get())).bits()};
  };
  return Handle<>(BROMO_TRY(settle<Object*>(thread, from, to_number(index), attempt)));
}

Result<Resolution> new_site(Thread& thread, Class& caller, Method& target, Handle<> appendix) {
  void* memory = caller.storage->allocate(sizeof(LinkedSite));
  if (memory == nullptr) return raise_out_of_memory(thread, Exhausted::kMetaspace);
  auto* site = new (memory) LinkedSite{.target = &target};
  if (!appendix.is_null()) site->appendix = caller.storage->roots().add(appendix.get());
  caller.storage->keep_alive(*target.holder);
  return Resolution{.target = Low(site).bits(), .info = Resolution::kIsSite};
}

// `link` is given an array to put the appendix in, and returns the MemberName of the target.
Result<Resolution> link_in_java(Thread& thread, Class& caller,
                                FunctionRef<Result<Handle<>>(Handle<> appendix_box)> link) {
  Handle<Array> appendix_box = BROMO_TRY(object_class.allocate_array(thread, 1));
  Handle<> member = BROMO_TRY(link(appendix_box));
  Method& target = *member_name::method(member.get());
  BROMO_TRY(initialize_class(thread, *target.holder));
  return new_site(thread, caller, target, thread.handle(load_element(appendix_box.get(), 0)));
}

Result<Resolution> link_dynamic(Thread& thread, Class& caller, uint32_t site) {
  SiteTarget known = BROMO_TRY(link_without_bootstrap(thread, caller, site));
  if (known.method != nullptr) return new_site(thread, caller, *known.method, known.appendix);
  return link_in_java(thread, caller, [&](Handle<> appendix_box) {
    return bootstrap(thread, caller, caller.shape->call_sites[site], link_call_site, appendix_box);
  });
}

Result<Resolution> link_polymorphic(Thread& thread, Class& caller, std::string_view descriptor,
                                    Method& declared) {
  if (std::optional<MethodKind> kind = linker_kind(declared)) {
    return new_site(thread, caller, *BROMO_TRY(linker_method(thread, *kind, descriptor)), {});
  }
  Handle<> name = BROMO_TRY(intern_string(thread, declared.name()));
  Handle<> type = BROMO_TRY(resolve_method_type(thread, caller, descriptor));
  return link_in_java(thread, caller, [&](Handle<> appendix_box) {
    return link_method.call<Handle<>>(thread, mirror_of(caller),
                                      int32_t{to_number(ReferenceKind::kInvokeVirtual)},
                                      mirror_of(*declared.holder), name, type, appendix_box);
  });
}

}  // namespace

Result<LinkedSite*> link_dynamic_call_site(Thread& thread, Class& caller, uint32_t site) {
  auto entry = static_cast<uint32_t>(caller.shape->constant_count() + site);
  return settle<LinkedSite>(thread, caller, entry,
                            [&] { return link_dynamic(thread, caller, site); });
}

Result<LinkedSite*> link_polymorphic_call_site(Thread& thread, Class& caller, CpIndex index,
                                               Method& declared) {
  return settle<LinkedSite>(thread, caller, to_number(index), [&] {
    return link_polymorphic(thread, caller, caller.shape->member_at(index).descriptor, declared);
  });
}

Result<Class*> resolve_type(Thread& thread, Class& from, std::string_view descriptor) {
  Class* type = BROMO_TRY(load_type(thread, *from.loader, descriptor));
  if (!type->element().is_primitive()) BROMO_TRY(check_class_access(thread, from, *type));
  return type;
}

Result<Handle<>> resolve_constant(Thread& thread, Class& from, CpIndex index) {
  auto box_as = [&](BasicType type) { return box(thread, {type, from.shape->number_at(index)}); };
  switch (from.shape->tag_at(index)) {
    case CpTag::kInteger:
      return box_as(BasicType::kInt);
    case CpTag::kFloat:
      return box_as(BasicType::kFloat);
    case CpTag::kLong:
      return box_as(BasicType::kLong);
    case CpTag::kDouble:
      return box_as(BasicType::kDouble);
    case CpTag::kString:
      return resolve_string(thread, from, index);
    case CpTag::kClass:
      return mirror_of(*BROMO_TRY(resolve_class(thread, from, index)));
    default:
      return resolve_computed_constant(thread, from, index);
  }
}

}  // namespace bromo
