import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;

/** A Java agent that only hands over its Instrumentation. Its class comes from the class path. */
public class Agent {
  static volatile Instrumentation instrumentation;
  static volatile String options;

  public static void premain(String given, Instrumentation access) {
    if ("fail".equals(given)) throw new IllegalStateException("the agent refuses");
    agentmain(given, access);
  }

  public static void agentmain(String given, Instrumentation access) {
    options = given;
    instrumentation = access;
  }

  static String writeJar() throws IOException {
    Manifest manifest = new Manifest();
    Attributes attributes = manifest.getMainAttributes();
    attributes.putValue("Manifest-Version", "1.0");
    attributes.putValue("Premain-Class", "Agent");
    attributes.putValue("Agent-Class", "Agent");
    attributes.putValue("Can-Redefine-Classes", "true");
    attributes.putValue("Can-Retransform-Classes", "true");
    Path jar = Path.of("agent.jar").toAbsolutePath();
    new JarOutputStream(Files.newOutputStream(jar), manifest).close();
    return jar.toString();
  }
}
