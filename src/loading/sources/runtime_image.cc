#include "loading/sources/runtime_image.h"

#include <dlfcn.h>

#include <cstdint>

#include "base/options.h"
#include "objects/exceptions.h"

namespace bromo {
namespace {

template <typename Function>
void bind(Function*& function, void* library, const char* name) {
  function = reinterpret_cast<Function*>(dlsym(library, name));
  if (function == nullptr) exit_during_start(fmt::format("The jimage library has no {}", name));
}

struct Image {
  Image() {
    void* library = dlopen((options().java_home + "/lib/libjimage.so").c_str(), RTLD_LAZY);
    if (library == nullptr) {
      exit_during_start(fmt::format("Unable to load jimage library: {}", dlerror()));
    }
    bind(open, library, "JIMAGE_Open");
    bind(find_resource, library, "JIMAGE_FindResource");
    bind(get_resource, library, "JIMAGE_GetResource");
    std::string path = options().java_home + "/lib/modules";
    int32_t error = 0;
    file = open(path.c_str(), &error);
    if (file == nullptr) exit_during_start("Unable to open the runtime image " + path);
  }

  void* (*open)(const char* path, int32_t* error);
  int64_t (*find_resource)(void* file, const char* module, const char* version, const char* name,
                           int64_t* size);
  int64_t (*get_resource)(void* file, int64_t location, uint8_t* buffer, int64_t size);
  void* file;
};

const Image& the_image() {
  static const Image kImage;
  return kImage;
}

}  // namespace

void open_image() { the_image(); }

ClassBytes read_from_image(const std::string& module, const std::string& file_name) {
  const Image& image = the_image();
  int64_t size = 0;
  int64_t location = image.find_resource(image.file, module.c_str(), "", file_name.c_str(), &size);
  if (location == 0) return {};
  ClassBytes bytes(static_cast<size_t>(size));
  image.get_resource(image.file, location, bytes.data(), size);
  return bytes;
}

}  // namespace bromo
