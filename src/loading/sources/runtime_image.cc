#include "loading/sources/runtime_image.h"

#include <dlfcn.h>

namespace bromo {

std::string RuntimeImage::open(const std::string& java_home) {
  void* library = dlopen((java_home + "/lib/libjimage.so").c_str(), RTLD_LAZY);
  if (library == nullptr) return std::string("Unable to load jimage library: ") + dlerror();
  auto* open_image =
      reinterpret_cast<void* (*)(const char*, int32_t*)>(dlsym(library, "JIMAGE_Open"));
  find_resource_ =
      reinterpret_cast<decltype(find_resource_)>(dlsym(library, "JIMAGE_FindResource"));
  get_resource_ = reinterpret_cast<decltype(get_resource_)>(dlsym(library, "JIMAGE_GetResource"));
  if (open_image == nullptr || find_resource_ == nullptr || get_resource_ == nullptr) {
    return "The jimage library in " + java_home + " lacks a function";
  }
  std::string path = java_home + "/lib/modules";
  int32_t error = 0;
  image_ = open_image(path.c_str(), &error);
  return image_ != nullptr ? "" : "Unable to open the runtime image " + path;
}

ClassBytes RuntimeImage::read(const std::string& module, const std::string& file_name) const {
  int64_t size = 0;
  int64_t location = find_resource_(image_, module.c_str(), "", file_name.c_str(), &size);
  if (location == 0) return {};
  ClassBytes bytes(static_cast<size_t>(size));
  get_resource_(image_, location, bytes.data(), size);
  return bytes;
}

}  // namespace bromo
