import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import support.Check;

/** Starts threads whose failures reach the test. */
class Tasks {
  interface IndexedAction {
    void run(int index) throws Throwable;
  }

  record Task(Thread thread, CompletableFuture<Void> result) {
    Thread awaitState(Thread.State state) throws InterruptedException {
      while (thread.getState() != state && !result.isDone()) Thread.sleep(1);
      return thread;
    }

    /** Waits for the thread too, so that the program cannot exit before the thread has ended. */
    void finish() throws Exception {
      result.get();
      thread.join();
    }
  }

  static Task start(Check.Action action) {
    return start(Thread.ofVirtual(), action);
  }

  static Task start(Thread.Builder builder, Check.Action action) {
    CompletableFuture<Void> result = new CompletableFuture<>();
    Runnable body =
        () -> {
          try {
            action.run();
            result.complete(null);
          } catch (Throwable failure) {
            result.completeExceptionally(failure);
          }
        };
    return new Task(builder.start(body), result);
  }

  /** Runs each index in a virtual thread of its own, and waits for them all. */
  static void inParallel(int count, IndexedAction action) throws Exception {
    List<Task> tasks = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      int index = i;
      tasks.add(start(() -> action.run(index)));
    }
    for (Task task : tasks) task.finish();
  }
}
