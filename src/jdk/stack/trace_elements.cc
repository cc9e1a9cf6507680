#include "jdk/stack/trace_elements.h"

#include "classfile/attributes.h"
#include "jdk/reflection/values.h"
#include "loading/loader.h"
#include "loading/modules.h"
#include "model/debug_tables.h"
#include "objects/strings.h"

namespace bromo {
namespace {

constexpr int32_t kNativeMethodLine = -2;

constexpr std::string_view kElementClass = "java/lang/StackTraceElement";
constinit BootClass element_class{kElementClass};
constinit JavaField<> element_class_object{kElementClass, "declaringClassObject"};
constinit JavaField<> element_class_name{kElementClass, "declaringClass"};
constinit JavaField<> element_method_name{kElementClass, "methodName"};
constinit JavaField<> element_file_name{kElementClass, "fileName"};
constinit JavaField<int32_t> element_line{kElementClass, "lineNumber"};
constinit JavaField<> element_loader_name{kElementClass, "classLoaderName"};
constinit JavaField<> element_module_name{kElementClass, "moduleName"};
constinit JavaField<> element_module_version{kElementClass, "moduleVersion"};
constinit JavaField<> loader_name{"java/lang/ClassLoader", "name"};

Result<Handle<>> intern_unless_empty(Thread& thread, std::string_view text) {
  if (text.empty()) return Handle<>();
  return intern_string(thread, text);
}

Result<void> describe_class(Thread& thread, Handle<> element, Class& cls) {
  element_class_object.set(element, mirror_of(cls));
  element_class_name.set(element, BROMO_TRY(class_name_string(thread, cls)));
  if (std::optional<std::string_view> file = source_file(*cls.shape)) {
    element_file_name.set(element, BROMO_TRY(intern_string(thread, *file)));
  }
  Handle<> loader = loader_object(*cls.loader);
  if (!loader.is_null()) element_loader_name.set(element, loader_name.get(loader));
  const Module& module = module_of(cls);
  element_module_name.set(element, BROMO_TRY(intern_unless_empty(thread, module.name)));
  element_module_version.set(element, BROMO_TRY(intern_unless_empty(thread, module.version)));
  return {};
}

}  // namespace

Result<void> describe_frame(Thread& thread, Handle<> element, TraceEntry entry) {
  HandleScope scope(thread);
  const Method& method = described_by(*entry.method);
  BROMO_TRY(describe_class(thread, element, *method.holder));
  element_method_name.set(element, BROMO_TRY(intern_string(thread, method.name())));
  element_line.set(element, method.flags.is_native()
                                ? kNativeMethodLine
                                : line_number(*method.holder->shape, *method.shape, entry.bci));
  return {};
}

Result<Handle<Array>> new_trace_elements(Thread& thread, std::span<const TraceEntry> trace) {
  return map_to_array(thread, element_class, trace, [&](TraceEntry entry) -> Result<Handle<>> {
    Handle<> element = BROMO_TRY(element_class.allocate(thread));
    BROMO_TRY(describe_frame(thread, element, entry));
    return element;
  });
}

}  // namespace bromo
