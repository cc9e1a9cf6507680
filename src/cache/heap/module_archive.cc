// Modules refer to each other by their position in the record. What a module reads or exports to is
// written after all of them, so that reading needs no second pass.
#include "cache/heap/module_archive.h"

#include <algorithm>

#include "gc/barrier.h"
#include "loading/loaders/loader_state.h"

namespace bromo::cache {
namespace {

struct SavedModule {
  const Module* module;
  std::vector<const Package*> packages;
};

// Nothing else runs Java code this early, so the tables stand still.
std::vector<SavedModule> boot_layer_modules() {
  std::vector<SavedModule> modules{{&java_base()}};
  for_each_class_storage([&](ClassStorage& storage) {
    if (!storage.is_permanent()) return;
    for (auto& module : storage.loader().named_modules) modules.push_back({module.get()});
  });
  for (SavedModule& saved : modules) {
    for (auto& [name, package] : saved.module->loader->packages) {
      if (package->module == saved.module) saved.packages.push_back(package.get());
    }
  }
  return modules;
}

void write_list(RecordWriter& writer, const std::vector<SavedModule>& all,
                const std::vector<const Module*>& list) {
  writer.write_number(list.size());
  for (const Module* module : list) {
    auto position = std::ranges::find(all, module, &SavedModule::module);
    BROMO_CHECK(position != all.end());
    writer.write_number(position - all.begin());
  }
}

void read_list(RecordReader& reader, const std::vector<Module*>& all,
               FunctionRef<void(const Module*)> add) {
  for (size_t count = reader.read_number(); count > 0; count--) add(all[reader.read_number()]);
}

Result<Module*> read_module(Thread& thread, Handle<Array> objects, RecordReader& reader) {
  HandleScope scope(thread);
  Handle<> object = thread.handle(load_element(objects.get(), reader.read<int32_t>()));
  ModuleDescription description{std::string(reader.read_text()), std::string(reader.read_text()),
                                reader.read<bool>()};
  description.packages.resize(reader.read_number());
  for (std::string& package : description.packages) package = reader.read_text();
  BROMO_TRY(define_module(thread, object, std::move(description)));
  return module_of(thread, object);
}

void write_edges(RecordWriter& writer, const std::vector<SavedModule>& all,
                 const SavedModule& saved) {
  writer.write(saved.module->reads_all_unnamed);
  write_list(writer, all, saved.module->reads);
  for (const Package* package : saved.packages) {
    if (!package->is_exported_to_all && package->exported_to.empty()) continue;
    writer.write_text(package->name);
    writer.write(package->is_exported_to_all);
    write_list(writer, all, package->exported_to);
  }
  writer.write_text("");
}

void read_edges(RecordReader& reader, const std::vector<Module*>& all, Module& module) {
  if (reader.read<bool>()) add_read(module, nullptr);
  read_list(reader, all, [&](const Module* other) { add_read(module, other); });
  for (std::string_view name = reader.read_text(); !name.empty(); name = reader.read_text()) {
    Package& package = *find_package(*module.loader, name);
    if (reader.read<bool>()) add_export_to_all(package);
    read_list(reader, all, [&](const Module* to) { add_export(package, to); });
  }
}

}  // namespace

void write_modules(ObjectWriter& objects, RecordWriter& writer) {
  std::vector<SavedModule> all = boot_layer_modules();
  writer.write_number(all.size());
  for (const auto& [module, packages] : all) {
    writer.write(objects.add(*module->object));
    writer.write_text(module->version);
    writer.write_text(module->location);
    writer.write(module->is_open);
    writer.write_number(packages.size());
    for (const Package* package : packages) writer.write_text(package->name);
  }
  for (const SavedModule& saved : all) write_edges(writer, all, saved);
}

Result<void> read_modules(Thread& thread, Handle<Array> objects, RecordReader& reader) {
  std::vector<Module*> all(reader.read_number());
  for (Module*& module : all) module = BROMO_TRY(read_module(thread, objects, reader));
  for (Module* module : all) read_edges(reader, all, *module);
  return {};
}

}  // namespace bromo::cache
