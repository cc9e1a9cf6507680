import java.util.concurrent.Phaser;

/** Two threads take two locks in opposite orders. Look with `jstack PID` or `bromo inspect`. */
public class Deadlock {
  static final Phaser BOTH_HOLD_ONE = new Phaser(2);

  record Account(String owner) {}

  public static void main(String[] args) {
    Account ada = new Account("Ada");
    Account bob = new Account("Bob");
    new Thread(() -> transfer(ada, bob), "Ada pays Bob").start();
    new Thread(() -> transfer(bob, ada), "Bob pays Ada").start();
  }

  static void transfer(Account from, Account to) {
    synchronized (from) {
      BOTH_HOLD_ONE.arriveAndAwaitAdvance();
      synchronized (to) {
        System.out.println(from.owner() + " paid " + to.owner());
      }
    }
  }
}
