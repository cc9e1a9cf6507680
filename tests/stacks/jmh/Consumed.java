package jmh;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.infra.Blackhole;

/** What a benchmark returns, or gives to a black hole, is really made. */
public class Consumed {
  @Benchmark
  public Object returned() {
    return new int[4];
  }

  @Benchmark
  public void swallowed(Blackhole hole) {
    hole.consume(new int[4]);
  }

  @Benchmark
  public int number() {
    return 7;
  }
}
