// flags: -Xbatch
import support.Check;

/** Fields of different classes are different places, even at the same offset of the same value. */
public class FieldAliasingTest {
  abstract static class Cursor {
    abstract void seek(int position);

    abstract int next();
  }

  static final class Paged extends Cursor {
    int page;
    int position;

    @Override
    void seek(int target) {
      page = target >> 4;
      position = target;
    }

    @Override
    int next() {
      return position--;
    }
  }

  static final class Flat extends Cursor {
    int position;

    @Override
    void seek(int target) {
      position = target;
    }

    @Override
    int next() {
      return position--;
    }
  }

  static int twoFrom(Cursor cursor, int position) {
    cursor.seek(position);
    return cursor.next() + cursor.next();
  }

  public static void main(String[] args) {
    Cursor[] cursors = {new Paged(), new Paged(), new Flat()};
    for (int i = 0; i < 30_000; i++) Check.equal(2 * i - 1, twoFrom(cursors[i % 3], i));
  }
}
