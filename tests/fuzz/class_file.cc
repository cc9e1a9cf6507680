// Any bytes, as a class file. They go to the parser in each of its modes, and then to the verifier.
#include <algorithm>
#include <random>
#include <set>

#include "classfile/big_endian.h"
#include "classfile/jdk_classes.h"
#include "classfile/parser.h"
#include "classfile/verifier.h"
#include "fuzz/support/class_checks.h"
#include "fuzz/support/target.h"

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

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

// Another constant's text, the start of its own, or what libFuzzer makes of its own.
std::string changed_text(std::string text, std::string_view other, std::minstd_rand& random) {
  constexpr size_t kMostGrowth = 16;
  const size_t size = text.size();
  if (random() % 3 == 0 || size == 0) return std::string(other);
  if (random() % 2 == 0) return text.substr(0, random() % size);
  text.resize(size + kMostGrowth);
  text.resize(LLVMFuzzerMutate(reinterpret_cast<uint8_t*>(text.data()), size, text.size()));
  return text;
}

// Changes one Utf8 constant along with its length, which random bytes hardly ever do. Empty if the
// input is not a class.
std::string with_changed_text(Input input, std::minstd_rand& random) {
  const OwnedShape shape = parse_class(input, {.is_trusted = true}).shape;
  if (shape == nullptr) return {};
  std::vector<std::string_view> texts;
  for (uint16_t i = 1; i < shape->constant_count(); i++) {
    if (shape->tag_at(CpIndex{i}) == CpTag::kUtf8) texts.push_back(shape->utf8_at(CpIndex{i}));
  }
  if (texts.empty()) return {};
  const std::string_view victim = texts[random() % texts.size()];
  const std::string_view other = texts[random() % texts.size()];
  const std::string text = changed_text(std::string(victim), other, random);
  const size_t start = victim.data() - as_text(shape->bytes.span()).data();
  std::string file = std::string(as_text(input)).replace(start, victim.size(), text);
  write_u2(reinterpret_cast<uint8_t*>(&file[start - sizeof(uint16_t)]), text.size());
  return file;
}

}  // namespace

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size,
                                          unsigned seed) {
  std::minstd_rand random(seed);
  const std::string file = random() % 3 == 0 ? with_changed_text({data, size}, random) : "";
  if (file.empty() || file.size() > max_size) return LLVMFuzzerMutate(data, size, max_size);
  return std::ranges::copy(file, data).out - data;
}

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
