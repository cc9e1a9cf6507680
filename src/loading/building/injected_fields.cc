#include "loading/building/injected_fields.h"

#include <algorithm>
#include <array>

#include "classfile/big_endian.h"
#include "classfile/descriptor.h"

namespace bromo {
namespace {

// A FieldShape, with the text that it refers to.
class InjectedField {
 public:
  InjectedField(std::string_view holder, std::string_view name, std::string_view descriptor)
      : holder_(holder) {
    set_text(shape_.name, name_, name);
    set_text(shape_.descriptor, descriptor_, descriptor);
    shape_.hash = member_hash(name, descriptor);
    shape_.flags = {AccessFlags::kPrivate | AccessFlags::kSynthetic};
    shape_.type = basic_type_of(descriptor[0]);
  }

  std::string_view holder() const { return holder_; }
  const FieldShape& shape() const { return shape_; }

 private:
  using Utf8Constant = std::array<uint8_t, 32>;

  static void set_text(RelativeText& reference, Utf8Constant& constant, std::string_view text) {
    write_u2(constant.data(), static_cast<uint32_t>(text.size()));
    char* characters = reinterpret_cast<char*>(constant.data() + sizeof(uint16_t));
    std::ranges::copy(text, characters);
    reference.set(characters);
  }

  std::string_view holder_;
  FieldShape shape_{};
  Utf8Constant name_, descriptor_;
};

}  // namespace

std::vector<const FieldShape*> injected_fields(const ClassShape& cls) {
  static const InjectedField kFields[] = {
      {"java/lang/Class", "protectionDomain", "Ljava/lang/Object;"},
      {"java/lang/Class", "signers", "Ljava/lang/Object;"},
      {"java/lang/ClassLoader", "vm_loader", "J"},
      {"java/lang/Module", "vm_module", "J"},
      {"java/lang/reflect/AccessibleObject", "vm_uses", "I"},
      {"java/lang/invoke/MemberName", "vm_target", "I"},
      {"java/lang/invoke/ResolvedMethodName", "vm_target", "I"},
      {"jdk/internal/vm/StackChunk", "vm_references", "[Ljava/lang/Object;"},
      {"jdk/internal/vm/StackChunk", "vm_words", "[J"},
  };
  std::vector<const FieldShape*> shapes;
  std::string_view class_name = cls.name();
  for (const InjectedField& field : kFields) {
    if (field.holder() != class_name) continue;
    // A later JDK may declare the field itself.
    auto is_same = [&](const FieldShape& own) {
      return own.name.view() == field.shape().name.view();
    };
    if (std::ranges::none_of(cls.fields, is_same)) shapes.push_back(&field.shape());
  }
  return shapes;
}

}  // namespace bromo
