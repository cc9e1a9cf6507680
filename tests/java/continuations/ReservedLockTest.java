// modes: default
// releases: 25
import support.Check;

/** A lock that is held by a reservation keeps out the program's first virtual thread. */
public class ReservedLockTest {
  static final int OFTEN = 70_000;

  int count;

  synchronized void add() {
    count++;
  }

  public static void main(String[] args) throws InterruptedException {
    ReservedLockTest counter = new ReservedLockTest();
    for (int i = 0; i < OFTEN; i++) counter.add();
    Thread virtual;
    synchronized (counter) {
      virtual = Thread.startVirtualThread(counter::add);
      while (virtual.getState() != Thread.State.BLOCKED) {
        Check.that(virtual.isAlive(), "the virtual thread waits for the lock");
        Thread.yield();
      }
      Check.equal(OFTEN, counter.count);
    }
    virtual.join();
    Check.equal(OFTEN + 1, counter.count);
  }
}
