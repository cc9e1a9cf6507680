// releases: 17 21 25
// modes: default
import java.nio.file.Path;
import java.nio.file.spi.FileSystemProvider;
import java.util.Comparator;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeSet;
import support.Check;
import support.Child;

/** A boot layer that comes from the cache is like one that the library has just built. */
public class BootLayerTest {
  public static void main(String[] args) throws Throwable {
    restoredLayerIsTheSame("-Dunused=");
    restoredLayerIsTheSame("--add-modules=ALL-DEFAULT");
    Check.contains("java.lang is open: true",
        sameWithoutCache("--add-opens=java.base/java.lang=ALL-UNNAMED"));
    Child.run(command("--add-opens=java.base")).expect(1, "initialization of boot layer");
  }

  static class Describe {
    public static void main(String[] args) throws Throwable {
      Module self = Describe.class.getModule();
      Module base = Object.class.getModule();
      Set<Module> modules = ModuleLayer.boot().modules();
      modules.stream().sorted(Comparator.comparing(Module::getName)).forEach(module -> {
        Set<String> exported = new TreeSet<>(module.getPackages());
        exported.removeIf(name -> !module.isExported(name, self));
        ClassLoader loader = module.getClassLoader();
        System.out.println(module + " " + (loader == null ? "boot" : loader.getName()) + " "
            + modules.stream().filter(module::canRead).count() + " " + exported);
      });
      System.out.println(modules.contains(base) && modules.contains(java.sql.Date.class.getModule()));
      System.out.println(ModuleLayer.boot().parents().get(0) == ModuleLayer.empty());
      System.out.println(ClassLoader.getSystemClassLoader() == Describe.class.getClassLoader());
      System.out.println(ServiceLoader.load(FileSystemProvider.class).stream()
          .map(provider -> provider.type().getName()).sorted().toList());
      System.out.println(System.getProperty("jdk.module.addmods.0"));
      System.out.println("java.lang is open: " + base.isOpen("java.lang", self));
    }
  }

  static ProcessBuilder command(String... options) {
    ProcessBuilder command = Child.javaCommand(options);
    command.command().add("BootLayerTest$Describe");
    command.environment().put("BROMO_CACHE_DIR", Path.of("cache").toAbsolutePath().toString());
    return command;
  }

  static String describe(String... options) throws Throwable {
    return Child.run(command(options)).expect(0).output();
  }

  /** Returns the description, once it is known to have come from the cache. */
  static String sameWithoutCache(String option) throws Throwable {
    String restored = describe(option, "-Xlog:cache");
    Check.contains("Restored the boot layer", restored);
    Check.equal(describe(option, "-Xshare:off"), restored.replaceAll("(?m)^\\[\\d.*\n", ""));
    return restored;
  }

  static void restoredLayerIsTheSame(String option) throws Throwable {
    describe(option);
    sameWithoutCache(option);
  }
}
