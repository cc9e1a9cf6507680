import java.util.HashMap;
import java.util.Map;
import java.util.Random;

/**
 * Random numbers that favour some answers to each question. One tangle thus uses a few locals and
 * operations over and over, which makes the coincidences that an optimiser acts on.
 * Paper: Groce and others, "Swarm Testing" (2012).
 */
class Habits extends Random {
  /** How often an answer that is not a favourite is drawn again. */
  final int redraws = super.nextInt(6);
  /** By the number of possible answers, a bit for each. */
  final Map<Integer, Long> favourites = new HashMap<>();

  Habits(long seed) {
    super(seed);
  }

  @Override
  public int nextInt(int bound) {
    long favoured = favourites.computeIfAbsent(bound, unused -> nextLong());
    int answer = super.nextInt(bound);
    for (int i = 0; i < redraws && (favoured >> answer & 1) == 0; i++) answer = super.nextInt(bound);
    return answer;
  }
}
