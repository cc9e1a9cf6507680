// The protection domains on the stack, for java.security.AccessController.
#include <vector>

#include "jdk/jni/vm_entry.h"
#include "jdk/reflection/values.h"
#include "jdk/stack/frame_values.h"
#include "loading/loader.h"

namespace bromo {
namespace {

// The parameters of AccessController.executePrivileged, which keeps them live for the VM to read.
constexpr uint32_t kContextLocal = 1;
constexpr uint32_t kCallerLocal = 2;

constinit BootClass controller_class{"java/security/AccessController"};
constinit BootClass domain_class{"java/security/ProtectionDomain"};

constexpr std::string_view kContextClass = "java/security/AccessControlContext";
constinit BootClass context_class{kContextClass};
constinit JavaField<> context_domains{kContextClass, "context"};
constinit JavaField<> context_privileged_context{kContextClass, "privilegedContext"};
constinit JavaField<bool> context_is_privileged{kContextClass, "isPrivileged"};
constinit JavaField<bool> context_is_authorized{kContextClass, "isAuthorized"};
constinit JavaField<> thread_inherited_context{"java/lang/Thread", "inheritedAccessControlContext"};

// What the stack holds, up to the nearest doPrivileged.
struct StackDomains {
  void add(Thread& thread, Class& cls) {
    HandleScope scope(thread);
    Object* domain = protection_domain_of(thread, cls).get();
    if (domain == nullptr) return;
    if (owners.empty() || protection_domain_of(thread, *owners.back()).get() != domain) {
      owners.push_back(&cls);
    }
  }

  std::vector<Class*> owners;  // A class of each domain.
  bool is_privileged = false;
  Handle<> privileged_context;
};

StackDomains find_domains(Thread& thread) {
  StackDomains found;
  for (JavaFrames frames(thread); !frames.done() && !found.is_privileged; frames.next()) {
    Class* cls = frames.method().holder;
    if (frames.method().name() == "executePrivileged" && controller_class.is(*cls)) {
      found.is_privileged = true;
      found.privileged_context = thread.handle(read_reference_local(frames, kContextLocal));
      auto* caller = static_cast<Mirror*>(read_reference_local(frames, kCallerLocal));
      if (caller != nullptr) cls = caller->mirrored();
    }
    found.add(thread, *cls);
  }
  return found;
}

// Null stands for privileged system code.
Result<Handle<>> stack_context(Thread& thread) {
  StackDomains found = find_domains(thread);
  if (found.owners.empty() && found.is_privileged && found.privileged_context.is_null()) {
    return Handle<>();
  }
  Handle<> context = BROMO_TRY(context_class.allocate(thread));
  if (!found.owners.empty()) {
    auto domain_of = [&](Class* cls) -> Result<Handle<>> {
      return protection_domain_of(thread, *cls);
    };
    context_domains.set(context,
                        BROMO_TRY(map_to_array(thread, domain_class, found.owners, domain_of)));
  }
  context_privileged_context.set(context, found.privileged_context);
  context_is_privileged.set(context, found.is_privileged);
  context_is_authorized.set(context, true);
  return context;
}

}  // namespace

BROMO_EXPORT jobject JVM_GetStackAccessControlContext(JNIEnv* env, jclass controller) {
  VmEntry vm(env);
  return vm.local(stack_context(vm.thread));
}

BROMO_EXPORT jobject JVM_GetInheritedAccessControlContext(JNIEnv* env, jclass controller) {
  VmEntry vm(env);
  return vm.local(thread_inherited_context.get(vm.thread.thread_object));
}

}  // namespace bromo
