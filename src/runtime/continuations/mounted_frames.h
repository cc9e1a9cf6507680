// The frames of the innermost continuation that are on the stack, innermost first, by their links
// alone. It is good only as far as the first frame that pins.
#pragma once

#include "runtime/continuations/frozen_form.h"
#include "runtime/continuations/known_sites.h"
#include "threads/frame.h"
#include "threads/mount.h"

namespace bromo {

class MountedFrames {
 public:
  explicit MountedFrames(const Thread& thread)
      : end_(thread.mount->fp()), callee_fp_(thread.exit_frame), fp_(caller_of(callee_fp_)) {}

  bool done() const { return fp_ == end_; }
  void next() {
    callee_fp_ = fp_;
    fp_ = caller_of(fp_);
  }

  Frame frame() const { return Frame::caller_of(callee_fp_); }
  FrameRecord record() const {
    return {*pointer_at<uint32_t>(callee_fp_ + frame_layout::kReturnAddress),
            static_cast<uint32_t>((fp_ - sp()) / frame_layout::kSlotSize)};
  }

  // Freezes the frame, which is at that site.
  void write(FrozenWriter& out, const KnownSite& site) const {
    FrameRecord frozen = record();
    out.write_word(frozen);
    *out.reference++ = site.keeper;
    if (frozen.slot_count == 0) return;
    out.write_slots(pointer_at<uint64_t>(sp()), frozen.slot_count, site.mask);
  }

 private:
  static Address caller_of(Address fp) {
    return *pointer_at<Address>(fp + frame_layout::kCallerFp);
  }
  Address sp() const { return callee_fp_ + frame_layout::kCallerSp; }

  Address end_;
  Address callee_fp_;
  Address fp_;
};

}  // namespace bromo
