#include "service/jvmti/core/ids.h"

#include "model/member_validity.h"
#include "model/versions.h"

namespace bromo::jvmti {
namespace {

constexpr Address kObsoleteTag = 1;

}  // namespace

bool is_obsolete(Method& body) { return &current_body(original_method(body)) != &body; }

jmethodID id_of(Method& body) {
  return pointer_at<_jmethodID>(is_obsolete(body) ? address_of(&body) + kObsoleteTag
                                                  : address_of(&original_method(body)));
}

Method& body_of(jmethodID id) {
  Method& method = *pointer_at<Method>(address_of(id) & ~kObsoleteTag);
  return (address_of(id) & kObsoleteTag) != 0 ? method : current_body(method);
}

bool is_valid(jmethodID id) {
  return is_method(pointer_at<Method>(address_of(id) & ~kObsoleteTag));
}

bool is_valid(jfieldID id) { return is_field(reinterpret_cast<Field*>(id)); }

jlocation location_of(const Method& body, Bci bci) {
  return body.shape->code.empty() ? jlocation{-1} : body.shape->original_offset(bci);
}

// On a little-endian machine every narrower member then reads as it should.
jvalue to_jvalue(uint64_t bits) { return {.j = static_cast<jlong>(bits)}; }

int32_t height_of(JavaFrames frames) {
  int32_t height = 0;
  for (; !frames.done(); frames.next()) height++;
  return height;
}

}  // namespace bromo::jvmti
