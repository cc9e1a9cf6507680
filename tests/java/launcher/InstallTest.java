// modes: default
import java.nio.file.Files;
import java.nio.file.Path;
import support.Check;
import support.Child;

/** `bromo install`. */
public class InstallTest {
  static final String HOME = System.getProperty("java.home");

  public static void main(String[] args) throws Exception {
    homeWorksWithSpacesAndAccentsAndAfterAMove();
    foreignFolderIsLeftAlone();
    unsupportedJdkIsNamed();
  }

  static void homeWorksWithSpacesAndAccentsAndAfterAMove() throws Exception {
    install(HOME, "first").expect(0);
    install(HOME, "first").expect(0);
    Path home = Files.move(Path.of("first"), Path.of("mon café")).toRealPath();
    Check.that(!Files.isSymbolicLink(home.resolve("lib/server/libjvm.so")), "the VM is a copy");
    Child.run(new ProcessBuilder(home + "/bin/java", "-XshowSettings:properties", "-version"))
        .expect(0, "java.home = " + home, "Bromo 64-Bit Server VM");
  }

  static void foreignFolderIsLeftAlone() throws Exception {
    Path folder = Files.createDirectory(Path.of("documents"));
    Files.writeString(folder.resolve("release"), "notes");
    install(HOME, "documents").expect(1, "not a Bromo home");
    Check.equal(new String[] {"release"}, folder.toFile().list());
    Check.equal("notes", Files.readString(folder.resolve("release")));
  }

  static void unsupportedJdkIsNamed() throws Exception {
    install("absent", "home").expect(1, "absent is not a JDK");
    Path jdk = Files.createDirectory(Path.of("old"));
    Files.writeString(jdk.resolve("release"), "JAVA_VERSION=\"11.0.2\"\n");
    install("old", "home").expect(1, "is JDK 11.0.2, but Bromo needs JDK 17, 21 or 25");
    Check.that(!Files.exists(Path.of("home")), "a refused install makes nothing");
  }

  static Child install(String jdk, String folder) throws Exception {
    return Child.tool("bromo", "install", "--no-image", "--jdk", jdk, folder);
  }
}
