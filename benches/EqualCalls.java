import AbstractClasses.ProblemDomain;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * HyFlex's side of hyflex.py and extension.py: simple random selection.
 *
 * <p>Arguments: the domain's class, then cases of the form index,strategy,length,seed, where
 * the length is a number of calls, or of seconds as in "2s". Prints "result seconds best calls" for
 * each. Loading and the initial solution are not timed.
 */
public class EqualCalls {
    private static final double WARM_UP_SECONDS = 3;

    public static void main(String[] arguments) throws Exception {
        run(arguments[0], arguments[1], WARM_UP_SECONDS);
        for (String oneCase : Arrays.copyOfRange(arguments, 1, arguments.length)) {
            System.out.println("result " + run(arguments[0], oneCase, 0));
        }
    }

    /** With a positive {@code warmUp}, runs for that many seconds instead of the case's length. */
    private static String run(String domainClass, String oneCase, double warmUp) throws Exception {
        String[] fields = oneCase.split(",");
        boolean naive = fields[1].equals("sr-na");
        double length = Double.parseDouble(fields[2].replace("s", ""));
        double seconds = warmUp > 0 ? warmUp : fields[2].endsWith("s") ? length : 0;
        long seed = Long.parseLong(fields[3]);

        ProblemDomain domain =
                (ProblemDomain) Class.forName(domainClass).getConstructor(long.class).newInstance(seed);
        domain.loadInstance(Integer.parseInt(fields[0]));
        domain.setMemorySize(2);
        domain.initialiseSolution(0);
        int[] crossovers = domain.getHeuristicsOfType(ProblemDomain.HeuristicType.CROSSOVER);
        int[] heuristics = IntStream.range(0, domain.getNumberOfHeuristics())
                .filter(h -> Arrays.stream(crossovers).noneMatch(c -> c == h))
                .toArray();

        // Small seeds give java.util.Random nearly equal first draws, so they are scattered.
        Random random = new Random(seed * 0x9E3779B97F4A7C15L);
        double current = domain.getFunctionValue(0);
        double best = current;
        int slot = 0;
        long start = System.nanoTime();
        int calls = 0;
        for (; seconds > 0 ? secondsSince(start) < seconds : calls < length; calls++) {
            int heuristic = heuristics[random.nextInt(heuristics.length)];
            double candidate = domain.applyHeuristic(heuristic, slot, 1 - slot);
            best = Math.min(best, candidate);
            // Accepting swaps the roles of the slots, so HyFlex pays for no copy of ours.
            if (candidate <= current || naive && random.nextBoolean()) {
                current = candidate;
                slot = 1 - slot;
            }
        }
        return secondsSince(start) + " " + best + " " + calls;
    }

    private static double secondsSince(long start) {
        return (System.nanoTime() - start) / 1e9;
    }
}
