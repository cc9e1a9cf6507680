// URLClassLoader.findClass tries the VM's shortcut before it searches in Java. Where the JDK does
// that search in a privileged action, the action's bridge method is a builtin. Where it does not,
// `findClass` itself is one.
#include "base/jdk_release.h"
#include "classfile/descriptor.h"
#include "jdk/natives/builtins.h"
#include "loading/loader.h"
#include "loading/loaders/shortcut.h"
#include "objects/exceptions.h"
#include "objects/jdk_members.h"
#include "objects/strings.h"

namespace bromo {
namespace {

constexpr std::string_view kLoader = "java/net/URLClassLoader";
constexpr std::string_view kAction = "java/net/URLClassLoader$1";
constexpr ThrowableClass kIoException{"java/io/IOException"};

constinit JavaField<> loader_field{kAction, "this$0"};
constinit JavaField<> name_field{kAction, "val$name"};
constinit JavaMethod real_run{kAction, "run", "()Ljava/lang/Class;"};

constinit JavaField<> class_path_field{kLoader, "ucp"};
constinit JavaMethod define_class{
    kLoader, "defineClass", "(Ljava/lang/String;Ljdk/internal/loader/Resource;)Ljava/lang/Class;"};
constinit JavaMethod get_resource{"jdk/internal/loader/URLClassPath", "getResource",
                                  "(Ljava/lang/String;)Ljdk/internal/loader/Resource;"};
constinit JavaMethod get_data_error{"jdk/internal/loader/Resource", "getDataError",
                                    "()Ljava/lang/Exception;"};
constinit JavaMethod add_suppressed{"java/lang/Throwable", "addSuppressed",
                                    "(Ljava/lang/Throwable;)V"};

using Found = Result<Handle<Mirror>>;  // Null if there is no such class.

Found find(Thread& thread, Handle<> loader, Handle<> name_string, FunctionRef<Found()> in_java) {
  std::string name = name_string ? string_text(name_string.get()) : "";
  if (name.empty() || name.find('/') != std::string::npos) return in_java();
  Class* cls = BROMO_TRY(find_on_url_path(thread, loader_of(thread, loader), to_slashed(name),
                                          [&]() -> Result<Class*> {
                                            Handle<Mirror> found = BROMO_TRY(in_java());
                                            return found ? found->mirrored() : nullptr;
                                          }));
  return cls != nullptr ? mirror_of(*cls) : nullptr;
}

Found run(Thread& thread, Handle<> action) {
  return find(thread, thread.handle(loader_field.get(action)),
              thread.handle(name_field.get(action)),
              [&] { return real_run.call<Handle<Mirror>>(thread, action); });
}

Thrown explain_failure(Thread& thread, std::string_view name, Handle<> resource) {
  Handle<> failure = thread.take_exception();
  if (is_instance(failure.get(), kIoException)) {
    return raise_message(thread, Throwable::kClassNotFound, name, failure);
  }
  if (is_instance(failure.get(), Throwable::kClassFormatError)) {
    Handle<> data_error = BROMO_TRY(get_data_error.call_virtual<Handle<>>(thread, resource));
    if (data_error) BROMO_TRY(add_suppressed.call(thread, failure, data_error));
  }
  return thread.rethrow(failure);
}

Found define_from_resource(Thread& thread, Handle<> loader, Handle<> name_string) {
  std::string name = string_text(name_string.get());
  Handle<> path = BROMO_TRY(new_string(thread, to_slashed(name) + ".class"));
  Handle<> class_path = thread.handle(class_path_field.get(loader));
  Handle<> resource = BROMO_TRY(get_resource.call_virtual<Handle<>>(thread, class_path, path));
  if (!resource) return Handle<Mirror>();
  Found found = define_class.call<Handle<Mirror>>(thread, loader, name_string, resource);
  if (!found.ok()) return explain_failure(thread, name, resource);
  return found;
}

Found find_class(Thread& thread, Handle<> loader, Handle<> name) {
  if (!name) return raise(thread, Throwable::kNullPointer);
  Handle<Mirror> found = BROMO_TRY(
      find(thread, loader, name, [&] { return define_from_resource(thread, loader, name); }));
  if (!found) return raise_message(thread, Throwable::kClassNotFound, string_text(name.get()));
  return found;
}

constexpr Builtin kOfAction[] = {builtin<run>("run", "()Ljava/lang/Object;")};
constexpr Builtin kOfLoader[] = {
    builtin<find_class>("findClass", "(Ljava/lang/String;)Ljava/lang/Class;")};

}  // namespace

Builtins url_class_loader_builtins() {
  return jdk_release().finds_classes_in_privileged_action ? kOfAction : kOfLoader;
}

}  // namespace bromo
