// Any bytes, as a class file. They go to the parser in each of its modes, and then to the verifier.
#include <set>

#include "classfile/jdk_classes.h"
#include "classfile/parser.h"
#include "classfile/verifier.h"
#include "fuzz/support/class_checks.h"
#include "fuzz/support/target.h"

namespace bromo::fuzz {
namespace {

// Says yes where that lets verification go further.
class PermissiveHierarchy final : public ClassHierarchy {
  Result<bool> is_interface(std::string_view name) override { return name.size() % 2 == 0; }
  Result<bool> is_subclass(std::string_view name, std::string_view super_name) override {
    return true;
  }
  Result<bool> is_foreign_protected(std::string_view class_name, std::string_view name,
                                    std::string_view descriptor, bool is_method) override {
    return name == "clone";
  }
};

// The names of attributes that few classes have, or the starts of them.
constexpr std::string_view kRareNames[] = {"BootstrapMethods",
                                           "ConstantValue",
                                           "Deprecated",
                                           "EnclosingMethod",
                                           "Exceptions",
                                           "MethodParameters",
                                           "NestMembers",
                                           "Record",
                                           "AnnotationDefault",
                                           "PermittedSubclasses",
                                           "RuntimeVisible",
                                           "LocalVariableTypeTable",
                                           "Ljdk/internal/vm/annotation/"};

}  // namespace

// A sample of the JDK's small classes, and some with each rare attribute.
std::vector<std::string> seeds() {
  constexpr size_t kLargest = 2500;
  constexpr int kStride = 40, kOfEachName = 12;
  std::set<std::string_view> chosen;
  std::map<std::string_view, int> counts;
  for (int number = 0; const auto& [name, file] : jdk_classes()) {
    if (file.module != "java.base" || file.bytes.size() > kLargest) continue;
    const std::string_view bytes = as_text(file.bytes);
    if (number++ % kStride == 0) chosen.insert(bytes);
    for (std::string_view rare : kRareNames) {
      if (counts[rare] == kOfEachName || bytes.find(rare) == bytes.npos) continue;
      counts[rare]++;
      chosen.insert(bytes);
    }
  }
  return {chosen.begin(), chosen.end()};
}

bool run(Input input) {
  const OwnedShape trusted = parse_class(input, {.is_trusted = true}).shape;
  const OwnedShape lenient = parse_class(input, {.is_lenient = true}).shape;
  const OwnedShape shape = parse_class(input, {.keep_vm_annotations = true}).shape;
  if (lenient != nullptr) read_parsed_class(*lenient);
  if (shape == nullptr) return false;
  BROMO_CHECK(trusted != nullptr && lenient != nullptr);
  PermissiveHierarchy hierarchy;
  if (verify_class(*shape, hierarchy).value().kind == Verdict::Kind::kAccepted) {
    check_verified_class(*shape);
  }
  return true;
}

}  // namespace bromo::fuzz
