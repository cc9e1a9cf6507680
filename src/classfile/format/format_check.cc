// The class itself and its members, in the order of the file, so the first fault is the one told.
#include "classfile/format/format_check.h"

#include <algorithm>
#include <vector>

#include "classfile/descriptor.h"
#include "classfile/format/attribute_check.h"
#include "classfile/format/constant_pool_check.h"
#include "classfile/format/modifiers.h"
#include "classfile/limits.h"
#include "classfile/versions.h"

namespace bromo {
namespace {

constexpr std::string_view kObject = "java/lang/Object";

// A member or an interface. The hash comes first, so sorting seldom compares text.
struct Declaration {
  Declaration(std::string_view name, std::string_view descriptor)
      : hash(member_hash(name, descriptor)), name(name), descriptor(descriptor) {}
  auto operator<=>(const Declaration&) const = default;

  uint32_t hash;
  std::string_view name, descriptor;
};

class ClassChecker {
 public:
  ClassChecker(const ClassShape& shape, ByteReader body, ParseErrors& errors)
      : shape_(shape),
        reader_(body),
        errors_(errors),
        pool_(shape, errors),
        attributes_(shape, pool_, errors) {}

  bool check() {
    flags_ = {reader_.u2()};
    CpIndex this_class = reader_.index();
    CpIndex super_class = reader_.index();
    if (!pool_.check_structure()) return false;
    if (reader_.is_overrun()) return errors_.truncated();
    // A module's flags explain its constant pool, so they are judged before the pool's contents.
    return check_class_flags(shape_, flags_, errors_) && pool_.check_contents() &&
           check_this(this_class) && check_super(super_class) &&
           check_each("interface", &ClassChecker::check_interface) &&
           check_each("field", &ClassChecker::check_field) &&
           check_each("method", &ClassChecker::check_method) &&
           attributes_.check_table(reader_, {AttributeOwner::kClass, flags_});
  }

 private:
  bool is_class(CpIndex index) const { return shape_.tag_at(index) == CpTag::kClass; }

  bool check_this(CpIndex index) {
    if (!is_class(index)) {
      return errors_.fail_in_file("Invalid this class index {} in constant pool", to_number(index));
    }
    name_ = shape_.class_name_at(index);
    if (name_.starts_with('[')) return errors_.fail_in_file("Bad class name");
    errors_.set_class_name(name_);
    return true;
  }

  bool check_super(CpIndex index) {
    if (index == CpIndex{0} && name_ == kObject) return true;
    if (!is_class(index)) {
      return errors_.fail_in_file("Invalid superclass index {}", to_number(index));
    }
    std::string_view super_name = shape_.class_name_at(index);
    if (super_name.starts_with('[')) return errors_.fail_in_file("Bad superclass name");
    return !flags_.is_interface() || super_name == kObject ||
           errors_.fail_in_file("Interfaces must have java.lang.Object as superclass");
  }

  // Checks a counted list, whose items must differ.
  bool check_each(std::string_view kind, bool (ClassChecker::*check_item)()) {
    uint16_t count = reader_.u2();
    declared_.clear();
    declared_.reserve(count);
    for (; count > 0; count--) {
      if (!(this->*check_item)()) return false;
    }
    std::ranges::sort(declared_);
    auto repeat = std::ranges::adjacent_find(declared_);
    if (repeat == declared_.end()) return true;
    if (repeat->descriptor.empty()) {
      return errors_.fail_in_file("Duplicate {} name \"{}\"", kind, repeat->name);
    }
    return errors_.is_lenient() ||
           errors_.fail_in_file("Duplicate {} name \"{}\" with signature \"{}\"", kind,
                                repeat->name, repeat->descriptor);
  }

  bool check_interface() {
    CpIndex index = reader_.index();
    if (reader_.is_overrun()) return errors_.truncated();
    if (!is_class(index)) {
      return errors_.fail_in_file("Interface name has bad constant pool index {}",
                                  to_number(index));
    }
    std::string_view name = shape_.class_name_at(index);
    declared_.emplace_back(name, "");
    return !name.starts_with('[') || errors_.fail_in_file("Bad interface name");
  }

  // Reads a member's name and descriptor, and adds it to `declared_`.
  bool check_declaration(bool is_method) {
    CpIndex name = reader_.index(), descriptor = reader_.index();
    if (reader_.is_overrun()) return errors_.truncated();
    for (CpIndex index : {name, descriptor}) {
      if (shape_.tag_at(index) == CpTag::kUtf8) continue;
      return errors_.fail_in_file(
          "{} constant pool index {} for {} {}", is_method ? "Illegal" : "Invalid",
          to_number(index), is_method ? "method" : "field", index == name ? "name" : "signature");
    }
    declared_.emplace_back(shape_.utf8_at(name), shape_.utf8_at(descriptor));
    if (is_method && flags_.is_interface() && shape_.utf8_at(name) == "<init>") {
      return errors_.fail_in_file("Interface cannot have a method named <init>");
    }
    return is_method ? pool_.check_method(name, descriptor) : pool_.check_field(name, descriptor);
  }

  bool check_field() {
    AccessFlags flags{reader_.u2()};
    if (!check_declaration(false)) return false;
    if (!errors_.is_lenient() &&
        !are_legal_field_flags(flags, shape_.major_version, flags_.is_interface())) {
      return errors_.fail("Illegal field modifiers in class {}: 0x{:X}", name_, flags.bits);
    }
    return attributes_.check_table(reader_,
                                   {AttributeOwner::kField, flags, declared_.back().descriptor});
  }

  bool check_method() {
    AccessFlags flags{reader_.u2()};
    if (!check_declaration(true)) return false;
    const Declaration& method = declared_.back();
    bool is_constructor = method.name == "<init>";
    if (method.name == "<clinit>") {
      if (!flags.is_static() && shape_.major_version >= kVersionJava7) {
        return errors_.fail_in_file("Method <clinit> is not static");
      }
      flags = {AccessFlags::kStatic};
    } else if (!errors_.is_lenient() &&
               !are_legal_method_flags(flags, shape_.major_version, flags_.is_interface(),
                                       is_constructor)) {
      return errors_.fail("Method {} in class {} has illegal modifiers: 0x{:X}", method.name, name_,
                          flags.bits);
    }
    int slots = parameter_slots(method.descriptor) + (flags.is_static() ? 0 : 1);
    if (slots > kMaxArgumentSlots) {
      return errors_.fail_in_file("Too many arguments in method signature");
    }
    return attributes_.check_table(reader_, {AttributeOwner::kMethod, flags, {}, slots});
  }

  const ClassShape& shape_;
  ByteReader reader_;
  ParseErrors& errors_;
  ConstantPoolChecker pool_;
  AttributeChecker attributes_;
  AccessFlags flags_;
  std::string_view name_;
  std::vector<Declaration> declared_;
};

}  // namespace

bool check_format(const ClassShape& shape, ByteReader body, ParseErrors& errors) {
  return ClassChecker(shape, body, errors).check();
}

}  // namespace bromo
