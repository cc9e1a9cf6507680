#include "cache/heap/boot_layer.h"

#include <algorithm>
#include <optional>

#include "base/jdk_release.h"
#include "base/log.h"
#include "base/options.h"
#include "base/text.h"
#include "cache/heap/module_archive.h"
#include "cache/store.h"
#include "loading/life_cycle.h"
#include "loading/loader.h"
#include "objects/jdk_members.h"
#include "threads/agent_events.h"

namespace bromo::cache {
namespace {

struct StaticField {
  std::string_view holder, name;
};

// Those that share objects with the layer. A root's classes are those that no earlier one needs.
constexpr StaticField kRoots[] = {
    {"java/util/ImmutableCollections", "archivedObjects"},
    {"java/lang/Module$ArchivedData", "archivedData"},
    {"java/lang/module/Configuration", "EMPTY_CONFIGURATION"},
    {"java/lang/ModuleLayer", "EMPTY_LAYER"},
    {"jdk/internal/loader/ArchivedClassLoaders", "archivedClassLoaders"},
    {"jdk/internal/module/ArchivedBootLayer", "archivedBootLayer"},
};

constexpr std::string_view kBootstrap = "jdk/internal/module/ModuleBootstrap";

constinit JavaMethod get_boot_layer{"java/lang/ModuleLayer", "boot", "()Ljava/lang/ModuleLayer;"};
constinit JavaMethod set_archived_layer{"jdk/internal/module/ArchivedBootLayer", "archive",
                                        "(Ljava/lang/ModuleLayer;)V"};
constinit JavaMethod take_added_modules{kBootstrap, "addModules", "()Ljava/util/Set;"};
constinit JavaMethod add_reads{kBootstrap, "addExtraReads", "(Ljava/lang/ModuleLayer;)V"};
constinit JavaMethod add_native_access{kBootstrap, "addEnableNativeAccess",
                                       "(Ljava/lang/ModuleLayer;)V"};

// What the module options mean for the archive.
struct LayerChoice {
  std::string roots;  // The options that choose the modules. Each choice has its own record.
  bool has_additions = false;
  bool has_launcher_mode = false;  // A property that granting native access removes.
};

// Empty if the layer depends on more than the JDK, or if building it prints something.
std::optional<LayerChoice> choose_layer() {
  if (!is_enabled() || !options().boot_class_path_append.empty()) return std::nullopt;
  // The archived objects have the layouts of the classes as the JDK ships them.
  if (agent_events != nullptr && agent_events->hooks_early_classes()) return std::nullopt;
  LayerChoice choice;
  for (const auto& [key, value] : options().properties) {
    std::string_view option = key;
    if (option.starts_with("jdk.system.module.")) return std::nullopt;
    choice.has_launcher_mode |= option == "sun.java.launcher.mode";
    if (!consume_prefix(option, "jdk.module.") || option == "illegal.native.access") continue;
    std::string_view kind = split_once(option, '.').before;
    if (lists_word("addreads addexports addopens enable", kind)) {
      choice.has_additions = true;
    } else if (lists_word("main addmods", kind) && value != "ALL-SYSTEM" &&
               value.find("incubator") == std::string::npos) {
      choice.roots += fmt::format("{}={} ", option, value);
    } else {
      return std::nullopt;
    }
  }
  // The library asserts that an archived layer comes with no module option.
  bool may_assert = options().enable_system_assertions || !options().assertion_rules.empty();
  if (may_assert && (choice.has_additions || !choice.roots.empty())) return std::nullopt;
  return choice;
}

Digest key_of(const LayerChoice& choice) { return digest_of("boot layer " + choice.roots); }

struct SavedRoot {
  ObjectId object;
  uint32_t first_class, end_class;
};

struct Archive {
  std::optional<LayerChoice> choice;
  bool is_opened = false;
  Object** objects = nullptr;  // A global root. Null unless the layer is being restored.
  std::vector<Class*> classes;
  std::vector<ConstantUse> constant_uses;
  std::array<SavedRoot, std::size(kRoots)> roots;
  RecordReader modules;
};

// Only the main thread is running Java code while this is in use.
Archive archive;

Result<void> open_archive(Thread& thread) {
  archive.is_opened = true;
  archive.choice = choose_layer();
  if (!archive.choice) return {};
  std::span<const uint8_t> record = find(RecordKind::kObjects, key_of(*archive.choice));
  if (record.empty()) return {};
  RecordReader reader(record);
  HandleScope scope(thread);
  RestoredObjects restored = BROMO_TRY(read_objects(thread, reader));
  archive.objects = global_roots().add(restored.objects.get());
  archive.classes = std::move(restored.classes);
  archive.constant_uses = std::move(restored.constant_uses);
  archive.roots = reader.read<decltype(archive.roots)>();
  archive.modules = reader;
  log(LogTag::kCache, "Restored the boot layer: {} objects", restored.objects->length() - 1);
  return {};
}

// The class path, and what the library attaches to a loader, are made afresh in each run.
bool is_left_out(const Field& field) {
  if (field.holder->kind != ObjectKind::kClassLoader) return false;
  return field.name() == "ucp" || field.name() == "classLoaderValueMap";
}

Object* value_of(const StaticField& root) {
  Class* holder = find_loaded_class(boot_loader(), root.holder);
  const Field* field = holder != nullptr ? holder->find_field(root.name) : nullptr;
  return field != nullptr ? load_field(holder->mirror(), field->offset) : nullptr;
}

void save_layer(Thread& thread) {
  NoSafepoint no_safepoint(thread);
  ObjectWriter objects(is_left_out);
  RecordWriter rest;
  for (const StaticField& root : kRoots) {
    auto first_class = static_cast<uint32_t>(objects.class_count());
    ObjectId id = objects.add(value_of(root));
    if (id == 0) return;
    rest.write(SavedRoot{id, first_class, static_cast<uint32_t>(objects.class_count())});
  }
  write_modules(objects, rest);
  if (objects.obstacle() != nullptr) {
    return log(LogTag::kCache, "Cannot save the boot layer, which holds a {}",
               objects.obstacle()->cls()->external_name());
  }
  RecordWriter record;
  objects.write_to(record);
  record.append(rest);
  put(RecordKind::kObjects, key_of(*archive.choice), record.bytes());
}

Result<void> apply_options(Thread& thread, Handle<> layer) {
  // Reading --add-modules removes its properties, as building the layer would have.
  if (!archive.choice->roots.empty()) BROMO_TRY(take_added_modules.call(thread));
  if (!archive.choice->has_additions && !archive.choice->has_launcher_mode) return {};
  JavaMethod add_exports{kBootstrap, "addExtraExportsAndOpens",
                         jdk_release().add_extra_exports_descriptor};
  BROMO_TRY(add_reads.call(thread, layer));
  BROMO_TRY(add_exports.call(thread, layer));
  return add_native_access.call(thread, layer);
}

}  // namespace

// The field comes first, because the initialisers of the objects' classes may read it.
Result<void> initialize_from_archive(Thread& thread, Class& cls) {
  const StaticField* root = std::ranges::find(kRoots, cls.name, &StaticField::holder);
  if (root == std::end(kRoots)) return {};
  if (!archive.is_opened) BROMO_TRY(open_archive(thread));
  if (archive.objects == nullptr) return {};
  const SavedRoot& saved = archive.roots[root - kRoots];
  store_field(
      cls.mirror(), cls.find_field(root->name)->offset,
      load_element(Handle<Array>(archive.objects).get(), static_cast<int32_t>(saved.object)));
  for (uint32_t i = saved.first_class; i < saved.end_class; i++) {
    BROMO_TRY(initialize_class(thread, *archive.classes[i]));
  }
  link_constants(Handle<Array>(archive.objects).get(), archive.constant_uses);
  return {};
}

Result<void> define_archived_modules(Thread& thread) {
  return read_modules(thread, Handle<Array>(archive.objects), archive.modules);
}

Result<void> finish_boot_layer(Thread& thread) {
  if (!archive.choice) return {};
  HandleScope scope(thread);
  Handle<> layer = BROMO_TRY(get_boot_layer.call<Handle<>>(thread));
  if (archive.objects != nullptr) {
    // A root whose hook has not run yet would otherwise make a second copy of its objects.
    for (const StaticField& root : kRoots) BROMO_TRY(BootClass(root.holder).initialize(thread));
    BROMO_CHECK(archive.constant_uses.empty());
    global_roots().remove(std::exchange(archive.objects, nullptr));
    return apply_options(thread, layer);
  }
  if (archive.choice->has_additions || !is_writable()) return {};
  BROMO_TRY(set_archived_layer.call(thread, layer));
  save_layer(thread);
  return {};
}

}  // namespace bromo::cache
