// java.lang.StackFrameInfo, which StackWalker fills its batches with. Up to JDK 21 it holds a
// MemberName. In JDK 25 it extends ClassFrameInfo, and holds a ResolvedMethodName.
#pragma once

#include <cstdint>

#include "objects/backtrace.h"
#include "threads/thread.h"

namespace bromo::frame_info {

// For a walk that wants only classes, whose batch is a Class[] or a ClassFrameInfo[].
void set_class(Array* batch, int32_t index, const Method& method);
Result<void> set_position(Thread& thread, Handle<> info, TraceEntry position);

}  // namespace bromo::frame_info
