// LambdaMetafactory.metafactory and altMetafactory: reads a site's arguments, and takes the site
// only if they meet the linkage invariants that the library documents.
#include <algorithm>

#include "classfile/primitives.h"
#include "loading/loader.h"
#include "loading/resolution.h"
#include "objects/jdk_members.h"
#include "runtime/bootstraps/lambda.h"

namespace bromo {
namespace {

// The flags of altMetafactory.
constexpr int32_t kIsSerializable = 1;
constexpr int32_t kHasMarkers = 2;
constexpr int32_t kHasBridges = 4;

// Far from the limits of a class file, however the arguments are used.
constexpr size_t kMaxParameters = 100;
constexpr size_t kMaxNameLength = 10'000;

constinit BootClass serializable_class{"java/io/Serializable"};
constinit BootClass void_class{"java/lang/Void"};

// Each of its functions returns false to decline the site.
class ArgumentReader {
 public:
  ArgumentReader(Thread& thread, Lambda& lambda)
      : thread_(thread), lambda_(lambda), site_(*lambda.site) {}

  bool is_done() const { return position_ == site_.arguments.size(); }

  Result<bool> read_required() {
    return BROMO_TRY(read_type(lambda_.methods.emplace_back())) &&
           BROMO_TRY(read_implementation()) && BROMO_TRY(read_type(lambda_.dynamic));
  }

  Result<bool> read_flagged() {
    std::optional<int32_t> flags = read_natural();
    if (!flags) return false;
    lambda_.is_serializable = (*flags & kIsSerializable) != 0;
    if ((*flags & kHasMarkers) != 0 && !BROMO_TRY(read_list(&ArgumentReader::read_marker))) {
      return false;
    }
    return (*flags & kHasBridges) == 0 || BROMO_TRY(read_list(&ArgumentReader::read_bridge));
  }

 private:
  std::optional<CpIndex> next(CpTag tag) {
    if (!site_.has_argument(position_, tag)) return {};
    return site_.arguments[position_++];
  }

  std::optional<int32_t> read_natural() {
    std::optional<CpIndex> index = next(CpTag::kInteger);
    if (!index) return {};
    auto value = static_cast<int32_t>(site_.shape().number_at(*index));
    return value < 0 ? std::nullopt : std::optional(value);
  }

  Result<bool> read_list(Result<bool> (ArgumentReader::*read_item)()) {
    std::optional<int32_t> count = read_natural();
    if (!count || static_cast<size_t>(*count) > kMaxParameters) return false;
    for (int32_t i = 0; i < *count; i++) {
      if (!BROMO_TRY((this->*read_item)())) return false;
    }
    return true;
  }

  Result<bool> read_type(Signature& type) {
    std::optional<CpIndex> index = next(CpTag::kMethodType);
    if (!index) return false;
    type = BROMO_TRY(resolve_signature(thread_, site_.caller, site_.shape().text_at(*index)));
    return true;
  }

  Result<bool> read_bridge() { return read_type(lambda_.methods.emplace_back()); }

  Result<bool> read_marker() {
    std::optional<CpIndex> index = next(CpTag::kClass);
    if (!index) return false;
    Class* marker = BROMO_TRY(resolve_class(thread_, site_.caller, *index));
    if (std::ranges::count(lambda_.interfaces, marker) == 0) lambda_.interfaces.push_back(marker);
    return true;
  }

  Result<bool> read_implementation() {
    std::optional<CpIndex> index = next(CpTag::kMethodHandle);
    if (!index) return false;
    MethodHandleReference handle = site_.shape().method_handle_at(*index);
    MemberReference member = site_.shape().member_at(handle.member);
    Class& named = *BROMO_TRY(resolve_class(thread_, site_.caller, member.class_index));
    CpTag tag = named.is_interface() ? CpTag::kInterfaceMethodref : CpTag::kMethodref;
    if (named.is_array() || site_.shape().tag_at(handle.member) != tag) return false;

    auto resolve = named.is_interface() ? resolve_interface_method : resolve_method;
    lambda_.kind = handle.kind;
    lambda_.named = &named;
    lambda_.implementation =
        BROMO_TRY(resolve(thread_, &site_.caller, named, member.name, member.descriptor));
    Signature& type = lambda_.implementation_type;
    type = BROMO_TRY(resolve_signature(thread_, site_.caller, member.descriptor));
    if (handle.kind == ReferenceKind::kNewInvokeSpecial) {
      type.result = &named;
    } else if (handle.kind != ReferenceKind::kInvokeStatic) {
      type.parameters.insert(type.parameters.begin(), &named);
    }
    return true;
  }

  Thread& thread_;
  Lambda& lambda_;
  const Site& site_;
  size_t position_ = 0;
};

// Whether an instruction in a nest mate of the caller does what the method handle would.
bool is_callable_from_nest(const Lambda& lambda) {
  const Method& method = *lambda.implementation;
  const Class& caller = lambda.site->caller.original();
  if (method.is_static() != (lambda.kind == ReferenceKind::kInvokeStatic)) return false;
  if (method.has(VmAnnotation::kCallerSensitive) || is_signature_polymorphic(method)) return false;
  if (method.flags.is_protected() && !in_same_package(caller, *method.holder)) return false;
  if (lambda.kind != ReferenceKind::kInvokeSpecial) return true;
  return method.flags.is_private() && method.holder == &caller && lambda.named == &caller;
}

// The library makes no handle for a method of variable arity without an array to collect into.
bool has_sound_arity(const Lambda& lambda) {
  const std::vector<Class*>& parameters = lambda.implementation_type.parameters;
  return !lambda.implementation->flags.has(AccessFlags::kVarargs) ||
         (!parameters.empty() && parameters.back()->is_array());
}

bool is_void(const Class& type) { return value_type(type) == BasicType::kVoid; }

bool is_assignable(const Class& from, const Class& to) {
  return &from == &to || (!from.is_primitive() && !to.is_primitive() && from.is_subtype_of(to));
}

bool reaches(BasicType from, const Class& to) {
  return from == to.basic_type || widens(from, to.basic_type);
}

// By widening, boxing or unboxing.
Result<bool> is_adaptable(Thread& thread, const Class& from, const Class& to) {
  if (!to.is_primitive()) {
    if (!from.is_primitive()) return from.is_subtype_of(to);
    return BROMO_TRY(load_boot_class(thread, box_class_name(from.basic_type)))->is_subtype_of(to);
  }
  std::optional<BasicType> value = from.is_primitive() ? from.basic_type : boxed_type(from);
  return value && reaches(*value, to);
}

Result<bool> parameters_match(Thread& thread, const Lambda& lambda) {
  const std::vector<Class*>& captured = lambda.site->type.parameters;
  const std::vector<Class*>& passed = lambda.dynamic.parameters;
  const std::vector<Class*>& needed = lambda.implementation_type.parameters;
  if (captured.size() + passed.size() != needed.size()) return false;
  if (needed.size() > kMaxParameters) return false;
  bool has_receiver = lambda.kind != ReferenceKind::kInvokeStatic &&
                      lambda.kind != ReferenceKind::kNewInvokeSpecial;
  for (size_t i = 0; i < needed.size(); i++) {
    const Class& given = i < captured.size() ? *captured[i] : *passed[i - captured.size()];
    bool matches = &given == needed[i];
    if (i == 0 && has_receiver) {
      matches = is_assignable(given, *needed[i]);
    } else if (i >= captured.size()) {
      matches = BROMO_TRY(is_adaptable(thread, given, *needed[i]));
    }
    if (!matches) return false;
  }
  return true;
}

// A result may also be dropped, or be any reference that is cast at run time.
Result<bool> result_matches(Thread& thread, const Class& actual, const Class& expected) {
  if (is_void(expected)) return true;
  if (is_void(actual)) return false;
  if (!actual.is_primitive() && !expected.is_primitive()) return true;
  if (!actual.is_primitive() && !boxed_type(actual)) return !void_class.is(actual);
  return is_adaptable(thread, actual, expected);
}

bool specializes(const Signature& dynamic, const Signature& method) {
  auto is_narrower = [](const Class* from, const Class* to) { return is_assignable(*from, *to); };
  return is_narrower(dynamic.result, method.result) &&
         std::ranges::equal(dynamic.parameters, method.parameters, is_narrower);
}

// Adds Serializable if it is asked for and missing.
Result<bool> settle_serialization(Thread& thread, Lambda& lambda) {
  Class* serializable = BROMO_TRY(serializable_class.load(thread));
  bool is_inherited = std::ranges::any_of(
      lambda.interfaces, [&](const Class* type) { return type->is_subtype_of(*serializable); });
  if (!lambda.is_serializable) return !is_inherited;
  if (!is_inherited) lambda.interfaces.push_back(serializable);
  // The serialised form names the class that the library takes to declare the method.
  return lambda.implementation->holder == lambda.named;
}

Result<bool> is_acceptable(Thread& thread, Lambda& lambda) {
  const Site& site = *lambda.site;
  auto is_specialized = [&](const Signature& method) {
    return specializes(lambda.dynamic, method);
  };
  return site.name[0] != '<' && site.caller.name.size() <= kMaxNameLength &&
         std::ranges::all_of(lambda.interfaces, &Class::is_interface) &&
         std::ranges::all_of(lambda.methods, is_specialized) && is_callable_from_nest(lambda) &&
         has_sound_arity(lambda) && BROMO_TRY(parameters_match(thread, lambda)) &&
         BROMO_TRY(
             result_matches(thread, *lambda.implementation_type.result, *lambda.dynamic.result)) &&
         BROMO_TRY(settle_serialization(thread, lambda));
}

Result<Class*> generate(Thread& thread, const Site& site, bool has_flags) {
  if (site.caller.is_hidden) return nullptr;  // No other class can name it.
  Lambda lambda{.site = &site, .interfaces = {site.type.result}};
  ArgumentReader reader(thread, lambda);
  if (!BROMO_TRY(reader.read_required())) return nullptr;
  if (has_flags && !BROMO_TRY(reader.read_flagged())) return nullptr;
  if (!reader.is_done() || !BROMO_TRY(is_acceptable(thread, lambda))) return nullptr;

  ClassWriter writer(generated_class_name(site, "Lambda"));
  write_lambda_class(writer, lambda);
  return define_in_nest(thread, site.caller, writer);
}

}  // namespace

std::optional<BasicType> boxed_type(const Class& cls) {
  for (BasicType type : kPrimitiveTypes) {
    if (cls.name == box_class_name(type)) return type;
  }
  return {};
}

Result<Class*> generate_lambda(Thread& thread, const Site& site) {
  return generate(thread, site, /*has_flags=*/false);
}

Result<Class*> generate_flagged_lambda(Thread& thread, const Site& site) {
  return generate(thread, site, /*has_flags=*/true);
}

}  // namespace bromo
