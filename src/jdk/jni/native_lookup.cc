#include "jdk/jni/native_lookup.h"

#include <dlfcn.h>

#include <algorithm>
#include <optional>
#include <vector>

#include "base/jdk_release.h"
#include "base/log.h"
#include "base/options.h"
#include "base/text.h"
#include "loading/loader.h"
#include "objects/exceptions.h"
#include "objects/jdk_members.h"
#include "objects/strings.h"
#include "threads/agent_events.h"

namespace bromo {
namespace {

constinit void* java_library = nullptr;

constinit JavaMethod find_native{"java/lang/ClassLoader", "findNative",
                                 "(Ljava/lang/ClassLoader;Ljava/lang/String;)J"};
constinit JavaMethod find_native_for_method{
    "java/lang/ClassLoader", "findNative",
    "(Ljava/lang/ClassLoader;Ljava/lang/Class;Ljava/lang/String;Ljava/lang/String;)J"};

bool is_ascii_alphanumeric(char16_t c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9');
}

// Empty if a part of the name starts with a digit that would read as an escape, as in `a/1b`. The
// specification leaves such methods to RegisterNatives.
std::optional<std::string> mangle(std::string_view name) {
  std::string mangled;
  char16_t previous = '/';
  for (const char16_t c : from_modified_utf8(name)) {
    if (previous == '/' && c >= '0' && c <= '3') return std::nullopt;
    previous = c;
    if (is_ascii_alphanumeric(c)) {
      mangled += static_cast<char>(c);
    } else if (c == '/') {
      mangled += "_";
    } else if (c == '_') {
      mangled += "_1";
    } else if (c == ';') {
      mangled += "_2";
    } else if (c == '[') {
      mangled += "_3";
    } else {
      mangled += fmt::format("_0{:04x}", static_cast<uint32_t>(c));
    }
  }
  return mangled;
}

// The short name and then the long one, which adds the parameter types.
std::vector<std::string> symbols_for(const Method& method, std::string_view name) {
  const std::optional<std::string> class_name = mangle(method.holder->name);
  const std::optional<std::string> method_name = mangle(name);
  if (!class_name || !method_name) return {};
  std::vector<std::string> symbols{"Java_" + *class_name + "_" + *method_name};
  const std::string_view descriptor = method.descriptor();
  if (const auto parameters = mangle(descriptor.substr(1, descriptor.rfind(')') - 1))) {
    symbols.push_back(symbols.front() + "__" + *parameters);
  }
  return symbols;
}

Result<int64_t> ask_loader(Thread& thread, const Method& method, std::string_view symbol) {
  const HandleScope scope(thread);
  const Handle<> loader = loader_object(*method.holder->loader);
  const Handle<> name = BROMO_TRY(new_string(thread, symbol));
  if (!jdk_release().find_native_takes_method)
    return find_native.call<int64_t>(thread, loader, name);
  const Handle<> java_name = BROMO_TRY(new_string(thread, method.name()));
  return find_native_for_method.call<int64_t>(thread, loader, mirror_of(*method.holder), name,
                                              java_name);
}

// Null if no library has it.
Result<void*> search_libraries(Thread& thread, const Method& method, std::string_view name) {
  const std::vector<std::string> symbols = symbols_for(method, name);
  const Loader& loader = *method.holder->loader;
  // libjava comes first because the Java code below cannot run early in the boot.
  if (&loader == &boot_loader()) {
    for (const std::string& symbol : symbols) {
      const SafeScope safe(thread);  // dlsym waits while another thread opens a library.
      if (void* function = find_in_java_library(symbol.c_str())) return function;
    }
  }
  for (const std::string& symbol : symbols) {
    const Address function = BROMO_TRY(ask_loader(thread, method, symbol));
    if (function != 0) return pointer_at<void>(function);
  }
  for (const std::string& symbol : symbols) {
    void* function = agent_events == nullptr ? nullptr : agent_events->find_native(symbol.c_str());
    if (function != nullptr) return function;
  }
  return nullptr;
}

// An agent wraps a native method by putting a prefix before its name, and giving the old name to a
// method that calls it. The function is then still found under the old name.
Result<void*> search_under_old_name(Thread& thread, const Method& method) {
  std::string_view name = method.name();
  std::vector<std::string> prefixes = agent_events->native_prefixes();
  std::ranges::reverse(prefixes);
  for (const std::string& prefix : prefixes) consume_prefix(name, prefix);
  const Method* wrapper = method.holder->find_method(name, method.descriptor());
  if (wrapper == nullptr || wrapper->flags.is_native()) return nullptr;
  return search_libraries(thread, method, name);
}

}  // namespace

std::string open_java_library() {
  const std::string path = options().java_home + "/lib/libjava.so";
  java_library = dlopen(path.c_str(), RTLD_LAZY);
  if (java_library != nullptr) return {};
  return fmt::format("Unable to load native library: {}", dlerror());
}

void* find_in_java_library(const char* symbol) { return dlsym(java_library, symbol); }

Result<void*> find_jni_function(Thread& thread, Method& method) {
  void* function = BROMO_TRY(search_libraries(thread, method, method.name()));
  if (function == nullptr && agent_events != nullptr)
    function = BROMO_TRY(search_under_old_name(thread, method));
  if (function == nullptr) {
    return raise(thread, Throwable::kUnsatisfiedLinkError, "'{}'", method.source_name());
  }
  if (is_logged(LogTag::kJniResolve, LogLevel::kDebug)) {
    log<LogLevel::kDebug>(LogTag::kJniResolve, "[Dynamic-linking native method {}.{} ... JNI]",
                          method.holder->external_name(), method.name());
  }
  return agent_events == nullptr ? function
                                 : agent_events->binding_native(thread, method, function);
}

Method* find_wrapped_native(const Method& wrapper) {
  if (agent_events == nullptr) return nullptr;
  std::string name(wrapper.name());
  for (const std::string& prefix : agent_events->native_prefixes()) {
    Method* inner = wrapper.holder->find_method(prefix + name, wrapper.descriptor());
    if (inner == nullptr) continue;
    if (inner->flags.is_native()) return inner;
    name = inner->name();
  }
  return nullptr;
}

}  // namespace bromo
