#include "jdk/natives/direct_buffers.h"

#include "base/jdk_release.h"
#include "objects/exceptions.h"
#include "objects/jdk_members.h"

namespace bromo {
namespace {

constinit JavaMethod constructor{"java/nio/DirectByteBuffer", "<init>", "(JI)V"};
constinit JavaMethod long_constructor{"java/nio/DirectByteBuffer", "<init>", "(JJ)V"};
constinit JavaField<void*> buffer_address{"java/nio/Buffer", "address"};
constinit JavaField<int32_t> buffer_capacity{"java/nio/Buffer", "capacity"};
constinit BootClass direct_buffer{"sun/nio/ch/DirectBuffer"};

// A read-only buffer inherits the interface.
bool is_direct_buffer(const Class* cls) {
  for (; cls != nullptr; cls = cls->super) {
    for (const Class* interface : cls->interfaces) {
      if (direct_buffer.is(*interface)) return true;
    }
  }
  return false;
}

}  // namespace

Result<Handle<>> new_direct_buffer(Thread& thread, void* address, int64_t capacity) {
  if (capacity < 0 || capacity > INT32_MAX) {
    return raise(thread, Throwable::kIllegalArgument, "A buffer cannot have capacity {}", capacity);
  }
  if (jdk_release().direct_buffers_take_long_capacity) {
    return long_constructor.construct(thread, address_of(address), capacity);
  }
  return constructor.construct(thread, address_of(address), static_cast<int32_t>(capacity));
}

DirectMemory direct_buffer_memory(Object* buffer) {
  if (buffer == nullptr || !is_direct_buffer(buffer->cls())) return {};
  return {buffer_address.get(buffer), buffer_capacity.get(buffer)};
}

}  // namespace bromo
