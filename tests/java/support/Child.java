package support;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A child process that has ended, with its standard output and error together. */
public record Child(int status, String output) {
  /** Runs the VM under test in the current mode, with the test's class and library paths. */
  public static Child java(String... arguments) throws IOException, InterruptedException {
    return run(javaCommand(arguments));
  }

  public static ProcessBuilder javaCommand(String... arguments) {
    ProcessBuilder builder = toolCommand("java", "-cp", System.getProperty("java.class.path"));
    for (String key : List.of("java.library.path", "test.reference")) {
      builder.command().add("-D" + key + "=" + System.getProperty(key));
    }
    String flags = System.getProperty("test.flags", "");
    if (!flags.isEmpty()) builder.command().addAll(List.of(flags.split(" ")));
    builder.command().addAll(List.of(arguments));
    return builder;
  }

  /** Runs a program from the bin folder of the home under test. */
  public static Child tool(String name, String... arguments)
      throws IOException, InterruptedException {
    return run(toolCommand(name, arguments));
  }

  public static ProcessBuilder toolCommand(String name, String... arguments) {
    List<String> command = new ArrayList<>(List.of(arguments));
    command.add(0, Path.of(System.getProperty("java.home"), "bin", name).toString());
    return new ProcessBuilder(command);
  }

  /** Preloads through a link in the test's folder, since ld.so splits a path at any space. */
  public static ProcessBuilder preloading(Path library, ProcessBuilder builder) throws IOException {
    Path link = library.getFileName();
    if (!Files.isSymbolicLink(link)) Files.createSymbolicLink(link, library);
    builder.environment().put("LD_PRELOAD", "./" + link);
    return builder;
  }

  public static Child run(ProcessBuilder builder) throws IOException, InterruptedException {
    Path log = Files.createTempFile(Path.of("."), "child", ".log");
    Process process = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    process.getOutputStream().close();
    return new Child(process.waitFor(), new String(Files.readAllBytes(log)));
  }

  /** Checks the exit status, and that each of the parts was printed. */
  public Child expect(int expectedStatus, String... parts) {
    Check.that(status == expectedStatus, "exit status " + status + " after:\n" + output);
    for (String part : parts) Check.contains(part, output);
    return this;
  }
}
