// A library that recovers from its own faults with a handler for SIGSEGV.
#include <jni.h>
#include <setjmp.h>
#include <signal.h>
#include <stdlib.h>

static struct sigaction earlier;
static jboolean passes_on;
static _Thread_local sigjmp_buf* recovery;

static void handle(int signal, siginfo_t* info, void* context) {
  if (recovery != NULL) siglongjmp(*recovery, 1);
  if (!passes_on) abort();
  earlier.sa_sigaction(signal, info, context);
}

JNIEXPORT void Java_OwnHandlerTest_install(JNIEnv* env, jclass cls, jboolean should_pass_on) {
  passes_on = should_pass_on;
  struct sigaction action = {.sa_sigaction = handle, .sa_flags = SA_SIGINFO | SA_ONSTACK};
  sigaction(SIGSEGV, &action, &earlier);
}

JNIEXPORT jboolean Java_OwnHandlerTest_isReadable(JNIEnv* env, jclass cls, jlong address) {
  sigjmp_buf here;
  recovery = &here;
  if (sigsetjmp(here, 1) != 0) {
    recovery = NULL;
    return JNI_FALSE;
  }
  (void)*(volatile char*)address;
  recovery = NULL;
  return JNI_TRUE;
}
