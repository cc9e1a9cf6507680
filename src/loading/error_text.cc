#include "loading/error_text.h"

#include <fmt/core.h>

#include "loading/loaders/loader_state.h"
#include "loading/resolution.h"
#include "objects/exceptions.h"
#include "objects/strings.h"

namespace bromo {
namespace {

std::string module_text(const Module& module) {
  if (!module.is_named()) return "unnamed module of loader " + module.loader->description;
  bool shows_version = !module.version.empty() && !module.location.starts_with("jrt:/");
  return fmt::format("module {}{}{} of loader {}", module.name, shows_version ? "@" : "",
                     shows_version ? module.version : "", module.loader->description);
}

}  // namespace

std::string_view kind_text(const Class& cls) {
  if (cls.is_interface()) return "interface";
  return cls.flags.is_abstract() ? "abstract class" : "class";
}

std::string origin_text(const Class& cls) {
  return fmt::format("{} is in {}", cls.external_name(), module_text(module_of(cls)));
}

std::string origin_text(Thread& thread, const Class& cls) {
  if (cls.loader->is_builtin()) return origin_text(cls);
  return origin_text(cls) + ", parent loader " + parent_of(thread, *cls.loader).description;
}

std::string origins_text(const Class& a, const Class& b) {
  if (&module_of(a) != &module_of(b)) return origin_text(a) + "; " + origin_text(b);
  return fmt::format("{} and {} are in {}", a.external_name(), b.external_name(),
                     module_text(module_of(a)));
}

std::string throwable_text(Object* throwable) {
  std::string text = throwable->cls()->external_name();
  Object* message = detail_message(throwable);
  return message == nullptr ? text : text + ": " + string_text(message);
}

std::string class_cast_message(const Class& from, const Class& to) {
  return fmt::format("class {} cannot be cast to class {} ({})", from.external_name(),
                     to.external_name(), origins_text(from, to));
}

}  // namespace bromo
