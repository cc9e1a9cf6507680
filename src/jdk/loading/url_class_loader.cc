// URLClassLoader.findClass does its search in a privileged action. That action's bridge method is a
// builtin, which tries the VM's shortcut before it calls the real `run`.
#include "classfile/descriptor.h"
#include "jdk/natives/builtins.h"
#include "loading/loader.h"
#include "loading/loaders/shortcut.h"
#include "objects/jdk_members.h"
#include "objects/strings.h"

namespace bromo {
namespace {

constexpr std::string_view kAction = "java/net/URLClassLoader$1";

constinit JavaField<> loader_field{kAction, "this$0"};
constinit JavaField<> name_field{kAction, "val$name"};
constinit JavaMethod real_run{kAction, "run", "()Ljava/lang/Class;"};

Result<Handle<Mirror>> run(Thread& thread, Handle<> action) {
  Object* name_string = name_field.get(action);
  std::string name = name_string != nullptr ? string_text(name_string) : "";
  if (name.empty() || name.find('/') != std::string::npos) {
    return real_run.call<Handle<Mirror>>(thread, action);
  }
  Loader& loader = loader_of(thread, thread.handle(loader_field.get(action)));
  Class* cls =
      BROMO_TRY(find_on_url_path(thread, loader, to_slashed(name), [&]() -> Result<Class*> {
        Handle<Mirror> found = BROMO_TRY(real_run.call<Handle<Mirror>>(thread, action));
        return found ? found->mirrored() : nullptr;
      }));
  return cls != nullptr ? mirror_of(*cls) : nullptr;
}

constexpr Builtin kBuiltins[] = {builtin<run>("run", "()Ljava/lang/Object;")};

}  // namespace

Builtins url_class_loader_builtins() { return kBuiltins; }

}  // namespace bromo
