#include "service/commands/class_reports.h"

#include <vector>

#include "loading/loader.h"
#include "loading/loaders/loader_state.h"
#include "objects/jdk_members.h"
#include "objects/strings.h"
#include "service/loader_classes.h"
#include "threads/safepoint.h"

namespace bromo {
namespace {

constexpr std::string_view kEntry = "java/lang/ref/FinalizerHistogram$Entry";
constinit JavaMethod get_histogram{"java/lang/ref/FinalizerHistogram", "getFinalizerHistogram",
                                   "()[Ljava/lang/ref/FinalizerHistogram$Entry;"};
constinit JavaField<int32_t> instance_count{kEntry, "instanceCount"};
constinit JavaField<> class_name{kEntry, "className"};

const Loader* parent_or_null(Thread& thread, const Loader& loader) {
  return loader.is_boot() ? nullptr : &parent_of(thread, loader);
}

void describe_subtree(const LoaderClasses& loaders, Thread& thread, const Loader& loader,
                      bool with_classes, const std::string& indent, std::string& text) {
  text +=
      fmt::format("{}+-- {}, {} classes\n", indent, loader.description, loaders.at(&loader).size());
  for (const Class* cls : with_classes ? loaders.at(&loader) : std::vector<const Class*>()) {
    text += fmt::format("{}      {}\n", indent, cls->external_name());
  }
  for (const auto& [child, classes] : loaders) {
    if (parent_or_null(thread, *child) != &loader) continue;
    describe_subtree(loaders, thread, *child, with_classes, indent + "    ", text);
  }
}

}  // namespace

std::string loader_statistics(Thread& thread) {
  const WorldStopped pause(thread);
  std::string text = fmt::format("{:<18}  {:<18}  {:>7}  {:>10}  Type\n", "ClassLoader", "Parent",
                                 "Classes", "Bytes");
  size_t all_classes = 0, all_bytes = 0;
  const LoaderClasses loaders = classes_by_loader(pause);
  for (const auto& [loader, classes] : loaders) {
    size_t bytes = 0;
    for (const Class* cls : classes) bytes += cls->shape->size;
    text += fmt::format("{:#018x}  {:#018x}  {:7}  {:10}  {}\n", address_of(loader),
                        address_of(parent_or_null(thread, *loader)), classes.size(), bytes,
                        loader->description);
    all_classes += classes.size();
    all_bytes += bytes;
  }
  return text +
         fmt::format("Total = {:<30}  {:7}  {:10}\n", loaders.size(), all_classes, all_bytes);
}

std::string loader_tree(Thread& thread, bool with_classes) {
  const WorldStopped pause(thread);
  std::string text;
  describe_subtree(classes_by_loader(pause), thread, boot_loader(), with_classes, "", text);
  return text;
}

Result<std::string> finalizer_queue(Thread& thread) {
  const Handle<Array> entries = BROMO_TRY(get_histogram.call<Handle<Array>>(thread));
  if (entries->length() == 0) return "No instances waiting for finalization found\n";
  std::string text = "#instances  class name\n";
  for (int32_t i = 0; i < entries->length(); i++) {
    Object* entry = load_element(entries.get(), i);
    text +=
        fmt::format("{:10}  {}\n", instance_count.get(entry), string_text(class_name.get(entry)));
  }
  return text;
}

}  // namespace bromo
