// How agents name methods and places in them.
//
// A jmethodID is the address of the method as first defined, and stands for whichever body it has
// now. A body that redefinition has replaced, but that a frame still runs, is *obsolete*: its ID is
// its own address plus one.
#pragma once

#include <jvmti.h>

#include "model/class.h"
#include "threads/frame.h"

namespace bromo::jvmti {

jmethodID id_of(Method& body);
Method& body_of(jmethodID id);
// False once its class has been unloaded, as may be by the time a profiler asks for a name.
bool is_valid(jmethodID id);
bool is_valid(jfieldID id);
bool is_obsolete(Method& body);

inline jfieldID id_of(Field& field) { return reinterpret_cast<jfieldID>(&field); }

// An offset into the bytecode of the class file, or -1 in a native method.
jlocation location_of(const Method& body, Bci bci);
inline jlocation location_of(const JavaFrames& frames) {
  return location_of(frames.method(), frames.bci());
}

// A primitive from a slot. A reference is for the caller to fill in.
jvalue to_jvalue(uint64_t bits);

// The activations from this one outwards. It names an activation for as long as that lasts.
int32_t height_of(JavaFrames frames);

}  // namespace bromo::jvmti
