// What the generators in this folder share. Each returns the hidden class that it defined, or null
// to decline the site, and may throw a LinkageError to the same effect.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "classfile/writing/code_writer.h"
#include "model/class.h"
#include "threads/thread.h"

namespace bromo {

// A method descriptor with its classes loaded.
struct Signature {
  std::string_view descriptor;
  std::vector<Class*> parameters;
  Class* result = nullptr;
};

// An `invokedynamic` instruction, whose own descriptor has been resolved.
struct Site {
  const ClassShape& shape() const { return *caller.shape; }
  bool has_argument(size_t position, CpTag tag) const {
    return position < arguments.size() && shape().tag_at(arguments[position]) == tag;
  }

  Class& caller;
  uint32_t number;  // Among those of the caller.
  std::string_view name;
  Signature type;
  std::vector<CpIndex> arguments;  // The static ones.
};

Result<Class*> generate_lambda(Thread& thread, const Site& site);
Result<Class*> generate_flagged_lambda(Thread& thread, const Site& site);
Result<Class*> generate_concatenation(Thread& thread, const Site& site);
Result<Class*> generate_record_method(Thread& thread, const Site& site);
Result<Class*> generate_type_switch(Thread& thread, const Site& site);
Result<Class*> generate_enum_switch(Thread& thread, const Site& site);

inline BasicType value_type(const Class& type) {
  return type.is_primitive() ? type.basic_type : BasicType::kReference;
}

// As the resolution of a MethodType would, with its access checks.
Result<Signature> resolve_signature(Thread& thread, Class& from, std::string_view descriptor);

// "a/B$$Lambda$7". It is the same in every run, so the cache knows the class again.
std::string generated_class_name(const Site& site, std::string_view kind);
// Adds the site's target. It takes the site's arguments, or if there are none it may take an
// instance of the class instead, which is then made once and passed as the appendix.
void add_site_target(ClassWriter& writer, std::string_view descriptor, const CodeWriter& code);
// A strong class lives as long as the loader of `host`, and another only as long as its sites.
Result<Class*> define_in_nest(Thread& thread, Class& host, ClassWriter& writer,
                              bool is_strong = true);

}  // namespace bromo
