package support;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** What the kernel says of this process's memory, and of the machine's, in bytes. */
public final class Memory {
  private Memory() {}

  public static long resident() throws IOException {
    return read("/proc/self/status", "VmRSS");
  }

  public static long peakResident() throws IOException {
    return read("/proc/self/status", "VmHWM");
  }

  public static long available() throws IOException {
    return read("/proc/meminfo", "MemAvailable");
  }

  private static long read(String file, String key) throws IOException {
    String text = Files.readString(Path.of(file));
    int start = text.indexOf(key + ":") + key.length() + 1;
    return 1024 * Long.parseLong(text.substring(start, text.indexOf("kB", start)).strip());
  }
}
