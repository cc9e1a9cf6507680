// needs: org.apache.commons:commons-lang3:3.17.0 org.apache.commons:commons-lang3:3.17.0:tests
// needs: org.junit.jupiter:junit-jupiter:5.11.0 org.junit.platform:junit-platform-launcher:1.11.0
// needs: org.junit-pioneer:junit-pioneer:1.9.1 org.hamcrest:hamcrest:3.0 org.easymock:easymock:5.4.0
// needs: org.apache.commons:commons-text:1.12.0 org.openjdk.jmh:jmh-core:1.37
// flags: -Xmx2g -XX:SoftRefLRUPolicyMSPerMB=1000000
// flags: --add-opens=java.base/java.lang=ALL-UNNAMED --add-opens=java.base/java.util=ALL-UNNAMED
// flags: --add-opens=java.base/java.lang.reflect=ALL-UNNAMED --add-opens=java.base/java.time=ALL-UNNAMED
// flags: --add-opens=java.base/java.time.chrono=ALL-UNNAMED -ea
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/**
 * The published tests of Commons Lang. The JDK's names for a time zone depend on what its caches
 * hold by soft references, and a test skips itself when a name changes under it. So the flags keep
 * those references for the whole run, and leave room for them.
 */
public class CommonsLang extends support.Suite {
  private final Launcher launcher = LauncherFactory.create();

  public static void main(String[] args) throws Exception {
    new CommonsLang().run();
  }

  @Override
  protected void runClass(String name) {
    var request = LauncherDiscoveryRequestBuilder.request().selectors(selectClass(name)).build();
    launcher.execute(request, new TestExecutionListener() {
      @Override
      public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        switch (result.getStatus()) {
          case FAILED -> fail(test.getUniqueId(), result.getThrowable().orElseThrow());
          case ABORTED -> skip(test.getUniqueId(), result.getThrowable().orElseThrow());
          case SUCCESSFUL -> {
            if (test.isTest()) pass();
          }
        }
      }
    });
  }
}
