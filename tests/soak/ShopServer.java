import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.core.StandardContext;
import org.apache.catalina.core.ThreadLocalLeakPreventionListener;
import org.apache.catalina.startup.ContextConfig;
import org.apache.catalina.startup.ExpandWar;
import org.apache.catalina.startup.Tomcat;
import org.apache.tomcat.util.scan.StandardJarScanner;
import support.Check;

/**
 * Tomcat on loopback, with versions of the application in the folder {@code shop} side by side. The
 * newest takes the requests. Each has its own class loader, library and compiled page.
 */
class ShopServer {
  private static final Path APPLICATION = Path.of(System.getProperty("application"));
  private static final Path BASE = Path.of("tomcat").toAbsolutePath();

  private final Tomcat tomcat = new Tomcat();
  private volatile boolean hasWarned;

  ShopServer() throws LifecycleException {
    Logger.getLogger("").setLevel(Level.WARNING);
    Logger.getLogger("").getHandlers()[0].setFilter(this::noteWarning);
    tomcat.setBaseDir(BASE.toString());
    tomcat.setPort(0);
    tomcat.getConnector().setProperty("address", "127.0.0.1");
    tomcat.getServer().addLifecycleListener(new ThreadLocalLeakPreventionListener());
    tomcat.getHost().setAutoDeploy(false);
    // Tomcat takes its own periodic task for a leaked thread, if that runs as an application stops.
    tomcat.getEngine().setBackgroundProcessorDelay(-1);
    tomcat.start();
  }

  /** The session ids' generator only ever warns that the machine is slow. */
  private boolean noteWarning(LogRecord warning) {
    if (warning.getLoggerName().endsWith("SessionIdGeneratorBase")) return false;
    hasWarned = true;
    return true;
  }

  String address() {
    return "http://127.0.0.1:" + tomcat.getConnector().getLocalPort() + "/shop";
  }

  void deploy(int version) throws IOException {
    unpack(version);
    StandardContext context = new StandardContext();
    context.setName(contextName(version));
    context.setPath("/shop");
    context.setWebappVersion(label(version));
    context.setDocBase(folder(version).toString());
    context.addParameter("version", Integer.toString(version));
    ((StandardJarScanner) context.getJarScanner()).setScanClassPath(false);
    ContextConfig config = new ContextConfig() {
      // On any VM, Tomcat would keep the authenticator of a removed version for ever.
      @Override
      protected void authenticatorConfig() {}
    };
    config.setDefaultWebXml(tomcat.noDefaultWebXmlPath());
    context.addLifecycleListener(config);
    tomcat.getHost().addChild(context);
    Check.that(context.getState().isAvailable(), "version " + version + " starts");
  }

  void undeploy(int version) {
    var context = (StandardContext) tomcat.getHost().findChild(contextName(version));
    Path compiledPages = Path.of(context.getWorkPath());
    tomcat.getHost().removeChild(context);
    ExpandWar.delete(compiledPages.toFile());
    ExpandWar.delete(folder(version).toFile());
    Check.that(!hasWarned, "Tomcat logs no warning");
  }

  void stop() throws LifecycleException {
    tomcat.stop();
    tomcat.destroy();
  }

  /** The page names its version, so that each deployment defines a class that is new. */
  private static void unpack(int version) throws IOException {
    Files.createDirectories(folder(version).getParent());
    try (Stream<Path> files = Files.walk(APPLICATION)) {
      for (Path file : files.toList()) {
        Files.copy(file, folder(version).resolve(APPLICATION.relativize(file)));
      }
    }
    Path page = folder(version).resolve("bill.jsp");
    Files.writeString(page, Files.readString(page).replace("VERSION", "v" + version));
  }

  private static Path folder(int version) {
    return BASE.resolve("webapps").resolve(label(version));
  }

  private static String contextName(int version) {
    return "/shop##" + label(version);
  }

  /** Tomcat orders versions as text. */
  private static String label(int version) {
    return String.format("%06d", version);
  }
}
