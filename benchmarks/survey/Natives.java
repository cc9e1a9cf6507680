import java.io.InputStream;
import java.lang.invoke.MethodHandles;

/** Calls through JNI, and the definition of classes. */
public class Natives {
  public static class Plugin implements Runnable {
    @Override
    public void run() {}
  }

  private static class OneClassLoader extends ClassLoader {
    Class<?> define(byte[] bytes) {
      return defineClass(null, bytes, 0, bytes.length);
    }
  }

  static {
    System.loadLibrary("survey");
  }

  private final int[] numbers = Data.ints(64, 100);
  private final byte[] plugin;
  private int step = 3;

  public Natives() throws Exception {
    try (InputStream in = Natives.class.getResourceAsStream("Natives$Plugin.class")) {
      plugin = in.readAllBytes();
    }
  }

  /** Of all threads, the VM's own included. */
  static native long processCpuNanos();

  private static native int add(int left, int right);

  private static native int sum(int[] numbers);

  private static native String echo(String text);

  /** Calls {@code next} so many times, and adds {@code step} to each result. */
  private native int callBack(int times);

  private int next(int value) {
    return value + 1;
  }

  public long jniCall() {
    int sum = 0;
    for (int i = 0; i < 1000; i++) sum = add(sum, i);
    return sum;
  }

  public long jniArrays() {
    long sum = 0;
    for (int i = 0; i < 200; i++) sum += sum(numbers);
    return sum;
  }

  public long jniStrings() {
    long sum = 0;
    for (int i = 0; i < 200; i++) sum += echo("a short line of text").length();
    return sum;
  }

  public long jniCallBack() {
    return callBack(200);
  }

  private static long run(Class<?> type) throws Exception {
    ((Runnable) type.getConstructor().newInstance()).run();
    return type.getInterfaces().length;
  }

  public long defineInNewLoader() throws Exception {
    return run(new OneClassLoader().define(plugin));
  }

  public long defineHidden() throws Exception {
    return run(MethodHandles.lookup().defineHiddenClass(plugin, true).lookupClass());
  }
}
