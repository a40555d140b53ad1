import AbstractClasses.ProblemDomain;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;
import java.util.List;

/**
 * HyFlex's side of hyflex_clock.py: the calls that a strategy made in hhcore, made again and timed.
 *
 * <p>Arguments: the domain's class, the instance's index, and the most seconds to take. Each line
 * of the input is a call: heuristic, intensity, depth, and what follows it, which is 0 for another
 * call of the chain, 1 for keeping the chain whatever it brought, and 2 for keeping it unless it is
 * worse. The heuristic -1 is a restart. Prints "result seconds" for each call that was made.
 */
public class Replay {
    private static final double WARM_UP_SECONDS = 1;
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    private static final int CURRENT = 0, CANDIDATE = 1, SPARE = 2, MATE = 3;

    public static void main(String[] arguments) throws Exception {
        List<String> calls = new BufferedReader(new InputStreamReader(System.in)).lines().toList();
        run(arguments, calls, WARM_UP_SECONDS);
        System.out.print(run(arguments, calls, Double.parseDouble(arguments[2])));
    }

    /** This thread's own time, which other programs on the machine do not add to. */
    private static long now() {
        return THREADS.getCurrentThreadCpuTime();
    }

    private static String run(String[] arguments, List<String> calls, double seconds) throws Exception {
        ProblemDomain domain =
                (ProblemDomain) Class.forName(arguments[0]).getConstructor(long.class).newInstance(1);
        domain.loadInstance(Integer.parseInt(arguments[1]));
        domain.setMemorySize(4);
        domain.initialiseSolution(CURRENT);
        domain.copySolution(CURRENT, MATE);
        int[] crossovers = domain.getHeuristicsOfType(ProblemDomain.HeuristicType.CROSSOVER);

        // Slots change roles, so that HyFlex pays for no copy of ours.
        int[] slot = {CURRENT, CANDIDATE, SPARE};
        int source = CURRENT;
        double current = domain.getFunctionValue(CURRENT);
        StringBuilder output = new StringBuilder();
        long end = now() + (long) (seconds * 1e9);
        for (String call : calls) {
            String[] fields = call.split(" ");
            int heuristic = Integer.parseInt(fields[0]);
            int target = source == CANDIDATE ? SPARE : CANDIDATE;
            boolean mates = Arrays.stream(crossovers).anyMatch(c -> c == heuristic);
            long start = now();
            if (start > end) break;
            double value;
            if (heuristic < 0) {
                domain.initialiseSolution(slot[target]);
                value = domain.getFunctionValue(slot[target]);
            } else {
                domain.setIntensityOfMutation(Double.parseDouble(fields[1]));
                domain.setDepthOfSearch(Double.parseDouble(fields[2]));
                value = mates
                        ? domain.applyHeuristic(heuristic, slot[source], MATE, slot[target])
                        : domain.applyHeuristic(heuristic, slot[source], slot[target]);
            }
            output.append("result ").append((now() - start) / 1e9).append('\n');
            source = fields[3].equals("0") ? target : CURRENT;
            if (fields[3].equals("1") || fields[3].equals("2") && value <= current) {
                int former = slot[CURRENT];
                slot[CURRENT] = slot[target];
                slot[target] = former;
                current = value;
            }
        }
        return output.toString();
    }
}
