// The functions that NativeCalls.java calls.

int add(int a, int b) { return a + b; }

int sum_results(int (*function)(int), int count) {
  int sum = 0;
  for (int i = 0; i < count; i++) sum += function(i);
  return sum;
}

int Java_NativeCalls_addThroughJni(void* env, void* cls, int a, int b) { return a + b; }
