package org.openjdk.jmh.infra;

/** Stands in for JMH's class of this name, which keeps an object too seldom for a profile to see. */
public class Blackhole {
  private long seen;
  public Object kept;

  public void consume(Object object) {
    seen++;
    if (seen % 1_000_000_000 == 0) kept = object;
  }
}
