// needs: org.apache.commons:commons-lang3:3.17.0 org.apache.commons:commons-lang3:3.17.0:tests
// needs: org.junit.jupiter:junit-jupiter:5.11.0 org.junit.platform:junit-platform-launcher:1.11.0
// needs: org.junit-pioneer:junit-pioneer:1.9.1 org.hamcrest:hamcrest:3.0 org.easymock:easymock:5.4.0
// needs: org.apache.commons:commons-text:1.12.0 org.openjdk.jmh:jmh-core:1.37
// flags: -Xmx512m --add-opens=java.base/java.lang=ALL-UNNAMED --add-opens=java.base/java.util=ALL-UNNAMED
// flags: --add-opens=java.base/java.lang.reflect=ALL-UNNAMED --add-opens=java.base/java.time=ALL-UNNAMED

/** The published tests of Commons Lang. */
public class CommonsLang {
  public static void main(String[] args) throws Exception {
    support.Suite.run();
  }
}
