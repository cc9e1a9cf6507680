// needs: com.google.guava:guava-testlib:23.0 com.google.guava:guava-tests:23.0:tests junit:junit:4.13.2
// needs: org.junit.vintage:junit-vintage-engine:5.11.0 org.junit.platform:junit-platform-launcher:1.11.0
// needs: com.google.truth:truth:0.34 com.google.truth.extensions:truth-java8-extension:0.34
// needs: org.mockito:mockito-core:3.9.0 org.easymock:easymock:5.4.0 com.google.jimfs:jimfs:1.1
// needs: com.google.caliper:caliper:1.0-beta-2
// flags: -Xmx2g --add-opens=java.base/java.lang=ALL-UNNAMED --add-opens=java.base/java.util=ALL-UNNAMED

/** The published tests of Guava. */
public class Guava {
  public static void main(String[] args) throws Exception {
    support.Suite.run();
  }
}
