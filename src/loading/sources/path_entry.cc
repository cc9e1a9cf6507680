#include "loading/sources/path_entry.h"

#include <dlfcn.h>
#include <sys/stat.h>

#include "base/check.h"
#include "base/options.h"

namespace bromo {
namespace {

// The JDK's libzip, which is loaded only if a jar is on a path.
struct ZipLibrary {
  ZipLibrary() {
    void* library = dlopen((options().java_home + "/lib/libzip.so").c_str(), RTLD_LAZY);
    if (library == nullptr) fatal("Unable to load zip library: {}", dlerror());
    open = reinterpret_cast<decltype(open)>(dlsym(library, "ZIP_Open"));
    find_entry = reinterpret_cast<decltype(find_entry)>(dlsym(library, "ZIP_FindEntry"));
    read_entry = reinterpret_cast<decltype(read_entry)>(dlsym(library, "ZIP_ReadEntry"));
  }

  void* (*open)(const char* path, char** error);
  void* (*find_entry)(void* zip, const char* name, int32_t* size, int32_t* name_length);
  // Also copies out the entry's name, and releases the entry.
  uint8_t (*read_entry)(void* zip, void* entry, uint8_t* contents, char* name);
};

const ZipLibrary& zip() {
  static const ZipLibrary kLibrary;
  return kLibrary;
}

ClassBytes read_from_jar(void* jar, const std::string& file_name) {
  int32_t size = 0;
  int32_t name_length = 0;
  void* entry = zip().find_entry(jar, file_name.c_str(), &size, &name_length);
  if (entry == nullptr || size < 0) return {};
  ClassBytes bytes(static_cast<size_t>(size));
  std::string name(static_cast<size_t>(name_length), '\0');
  if (zip().read_entry(jar, entry, bytes.data(), name.data()) == 0) return {};
  return bytes;
}

}  // namespace

void PathEntry::open() {
  struct stat status{};
  if (stat(path_.c_str(), &status) != 0) return;
  is_folder_ = S_ISDIR(status.st_mode);
  char* error = nullptr;
  if (S_ISREG(status.st_mode)) jar_ = zip().open(path_.c_str(), &error);
}

ClassBytes PathEntry::read(const std::string& file_name) {
  std::call_once(opened_, [this] { open(); });
  if (is_folder_) return ClassBytes::read_file(path_ + "/" + file_name);
  return jar_ != nullptr ? read_from_jar(jar_, file_name) : ClassBytes();
}

}  // namespace bromo
