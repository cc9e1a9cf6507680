// The socket through which jcmd, jstack, jmap and jinfo reach a running VM.
#pragma once

#include "threads/thread.h"

namespace bromo {

// A tool makes the file .attach_pid<pid> and then sends SIGQUIT. If that is why the signal came,
// this starts to listen and returns true.
bool answer_attach_request(Thread& thread);

// A killed process that had this one's id may have left its socket, and tools would then not ask.
void remove_stale_attach_socket();
void remove_attach_socket();

}  // namespace bromo
