// StringConcatFactory.makeConcatWithConstants. The target measures the pieces and then writes them
// into one exact array, last piece first, with the helpers that the library's own strategy uses.
// For `"x = " + x`, with an int x:
//
//   long position = mix(initialCoder() | 4, x);  // A length, with the coder in the upper half.
//   byte[] bytes = newArray(position);
//   return newString(bytes, prepend(prepend(position, bytes, x), bytes, "x = "));
#include <algorithm>
#include <mutex>
#include <optional>
#include <unordered_map>

#include "classfile/descriptor.h"
#include "classfile/primitives.h"
#include "model/class_storage.h"
#include "objects/jdk_members.h"
#include "objects/strings.h"
#include "runtime/bootstraps/site.h"

namespace bromo {
namespace {

constexpr int kMaxArgumentSlots = 200;
constexpr std::string_view kTags = "\1\2";
constexpr char kArgumentTag = kTags[0];
constexpr uint64_t kUtf16Coder = uint64_t{1} << 32;

constinit BootClass helper_class{"java/lang/StringConcatHelper"};
constinit BootClass string_class{"java/lang/String"};

// A constant text, or an argument.
struct Piece {
  bool is_constant() const { return local < 0; }

  std::string_view text;
  int local = -1;
  BasicType type = BasicType::kReference;
};

// Empty unless the recipe uses up exactly the site's arguments and constants.
std::optional<std::vector<Piece>> parse_recipe(const Site& site) {
  if (!site.has_argument(0, CpTag::kString)) return {};
  std::string_view recipe = site.shape().text_at(site.arguments[0]);
  std::vector<Piece> pieces;
  size_t next_constant = 1;
  size_t next_parameter = 0;
  int next_local = 0;
  while (!recipe.empty()) {
    size_t length = std::min(recipe.find_first_of(kTags), recipe.size());
    if (length > 0) {
      pieces.push_back({recipe.substr(0, length)});
    } else if (recipe[0] == kArgumentTag) {
      if (next_parameter == site.type.parameters.size()) return {};
      BasicType type = value_type(*site.type.parameters[next_parameter++]);
      pieces.push_back({.local = next_local, .type = type});
      next_local += slot_count(type);
    } else {
      if (!site.has_argument(next_constant, CpTag::kString)) return {};
      pieces.push_back({site.shape().text_at(site.arguments[next_constant++])});
    }
    recipe.remove_prefix(std::max(length, size_t{1}));
  }
  if (next_parameter != site.type.parameters.size()) return {};
  if (next_constant != site.arguments.size()) return {};
  return pieces;
}

uint64_t constant_length_and_coder(std::span<const Piece> pieces) {
  uint64_t length = 0;
  uint64_t coder = 0;
  for (const Piece& piece : pieces) {
    std::u16string chars = from_modified_utf8(piece.text);
    length += chars.size();
    if (std::ranges::any_of(chars, [](char16_t c) { return c > UINT8_MAX; })) coder = kUtf16Coder;
  }
  return length | coder;
}

class ConcatenationWriter {
 public:
  ConcatenationWriter(Class& helper, ClassWriter& writer, int argument_slots)
      : helper_(helper), code_(writer, argument_slots), bytes_local_(argument_slots) {}

  // Null if this JDK lacks one of the helpers.
  const CodeWriter* write(std::vector<Piece> pieces) {
    for (Piece& piece : pieces) {
      if (!piece.is_constant()) convert_to_writable(piece);
    }
    measure(pieces);
    fill(pieces);
    return has_helpers_ ? &code_ : nullptr;
  }

 private:
  // Leaves the argument a String, or of a primitive type that the helpers take.
  void convert_to_writable(Piece& piece) {
    if (piece.type == BasicType::kByte || piece.type == BasicType::kShort)
      piece.type = BasicType::kInt;
    bool is_floating = piece.type == BasicType::kFloat || piece.type == BasicType::kDouble;
    if (!is_floating && piece.type != BasicType::kReference) return;
    code_.load(piece.type, piece.local);
    if (is_floating) {
      code_.invoke(Op::kInvokestatic, "java/lang/String", "valueOf",
                   fmt::format("({})Ljava/lang/String;", descriptor_char(piece.type)));
    } else {
      call_helper("stringOf", "(Ljava/lang/Object;)Ljava/lang/String;");
    }
    piece.type = BasicType::kReference;
    code_.store(piece.type, piece.local);
  }

  // Leaves the position of the end on the stack.
  void measure(std::span<const Piece> pieces) {
    call_helper("initialCoder", "()J");
    code_.push_long(constant_length_and_coder(pieces));
    code_.op(Op::kLor, -2);
    for (const Piece& piece : pieces) {
      if (!piece.is_constant()) call_helper("mix", fmt::format("(J{})J", push(piece)));
    }
  }

  void fill(std::span<const Piece> pieces) {
    code_.op(Op::kDup2, 2);
    call_helper("newArray", "(J)[B");
    code_.op(Op::kDupX2, 1);  // For newString, beneath the position.
    code_.store(BasicType::kReference, bytes_local_);
    while (!pieces.empty()) pieces = prepend_last(pieces);
    call_helper("newString", "([BJ)Ljava/lang/String;");
    code_.return_value(BasicType::kReference);
  }

  // Returns the pieces that are left. Later JDKs write a value only together with a prefix.
  std::span<const Piece> prepend_last(std::span<const Piece> pieces) {
    code_.load(BasicType::kReference, bytes_local_);
    std::string type = push(pieces.back());
    pieces = pieces.first(pieces.size() - 1);
    std::string alone = fmt::format("(J[B{})J", type);
    if (helper_.find_method("prepend", alone) != nullptr) {
      call_helper("prepend", alone);
      return pieces;
    }
    bool has_prefix = !pieces.empty() && pieces.back().is_constant();
    code_.push_string(has_prefix ? pieces.back().text : "");
    call_helper("prepend", fmt::format("(J[B{}Ljava/lang/String;)J", type));
    return has_prefix ? pieces.first(pieces.size() - 1) : pieces;
  }

  // Returns the descriptor of what it pushed.
  std::string push(const Piece& piece) {
    if (piece.is_constant()) {
      code_.push_string(piece.text);
    } else {
      code_.load(piece.type, piece.local);
    }
    if (piece.type == BasicType::kReference) return "Ljava/lang/String;";
    return {descriptor_char(piece.type)};
  }

  void call_helper(std::string_view name, std::string_view descriptor) {
    has_helpers_ = has_helpers_ && helper_.find_method(name, descriptor) != nullptr;
    code_.invoke(Op::kInvokestatic, helper_.name, name, descriptor);
  }

  Class& helper_;
  CodeWriter code_;
  int bytes_local_;
  bool has_helpers_ = true;
};

// The boot loader defines the class, and does not know the caller's types.
std::string erased_descriptor(const Signature& type) {
  std::string descriptor = "(";
  for (const Class* parameter : type.parameters) {
    bool is_known = parameter->is_primitive() || string_class.is(*parameter);
    descriptor += is_known ? parameter->descriptor() : "Ljava/lang/Object;";
  }
  return descriptor + ")Ljava/lang/String;";
}

// Sites that agree in their descriptor and texts share one class, which is never unloaded.
class SharedClasses {
 public:
  static std::string key_of(const Site& site) {
    std::string key = erased_descriptor(site.type);
    for (CpIndex text : site.arguments) (key += '\0') += site.shape().text_at(text);
    return key;
  }

  Class* find(const std::string& key) {
    std::lock_guard lock(mutex_);
    auto found = classes_.find(key);
    return found == classes_.end() ? nullptr : found->second;
  }

  // A program that keeps generating and dropping classes must not fill the table for ever.
  bool has_room_for(const Site& site) {
    constexpr size_t kLimit = 2048;
    std::lock_guard lock(mutex_);
    return site.caller.storage->is_permanent() || classes_.size() < kLimit;
  }

  // The first of racing threads wins.
  Class* add(std::string key, Class& cls) {
    std::lock_guard lock(mutex_);
    return classes_.try_emplace(std::move(key), &cls).first->second;
  }

 private:
  std::mutex mutex_;
  std::unordered_map<std::string, Class*> classes_;
};

Result<Class*> define(Thread& thread, const Site& site, std::vector<Piece> pieces, bool is_shared) {
  Class& helper = *BROMO_TRY(helper_class.load(thread));
  ClassWriter writer(fmt::format("{}$$Concat", helper.name));
  ConcatenationWriter concatenation(helper, writer, parameter_slots(site.type.descriptor));
  const CodeWriter* code = concatenation.write(std::move(pieces));
  if (code == nullptr) return nullptr;
  add_site_target(writer, erased_descriptor(site.type), *code);
  return define_in_nest(thread, helper, writer, is_shared);
}

}  // namespace

Result<Class*> generate_concatenation(Thread& thread, const Site& site) {
  constexpr size_t kMaxPieces = 2 * kMaxArgumentSlots + 1;  // Keeps the method small.
  int slots = parameter_slots(site.type.descriptor);
  if (slots > kMaxArgumentSlots || !string_class.is(*site.type.result)) return nullptr;
  std::optional<std::vector<Piece>> pieces = parse_recipe(site);
  if (!pieces || pieces->size() > kMaxPieces) return nullptr;

  static SharedClasses shared;
  std::string key = SharedClasses::key_of(site);
  if (Class* known = shared.find(key)) return known;
  bool is_shared = shared.has_room_for(site);
  Class* cls = BROMO_TRY(define(thread, site, std::move(*pieces), is_shared));
  return cls != nullptr && is_shared ? shared.add(std::move(key), *cls) : cls;
}

}  // namespace bromo
