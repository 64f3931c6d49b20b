package quern.planner.selfjoin;

import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Objects;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Union;
import org.jspecify.annotations.Nullable;
import quern.planner.algebra.Rels;
import quern.planner.algebra.Shared;
import quern.planner.algebra.Window;
import quern.planner.cost.Estimates;
import quern.planner.subquery.Plans;

/** Computes a subplan that occurs several times once, where keeping its rows costs less than it. */
public final class SharedSubplans {
  /** The rule's name in {@code rules.off}. */
  public static final String RULE = "share-subplans";

  /** What it costs to keep a row and read it back, in rows that an operator takes in. */
  private static final double KEEP = 2;

  private final Estimates estimates;
  private final IdentityHashMap<RelNode, Integer> uses = new IdentityHashMap<>();
  private final IdentityHashMap<RelNode, Double> work = new IdentityHashMap<>();
  private final IdentityHashMap<RelNode, RelNode> done = new IdentityHashMap<>();

  private SharedSubplans(Estimates estimates) {
    this.estimates = estimates;
  }

  /** Runs before columns are pruned, while the copies still have the same ones. */
  public static RelNode share(RelNode plan, Estimates estimates) {
    Map<Identity, RelNode> distinct = new HashMap<>();
    RelNode merged =
        Rels.transformUp(plan, rel -> distinct.computeIfAbsent(new Identity(rel), identity -> rel));
    SharedSubplans subplans = new SharedSubplans(estimates);
    subplans.count(merged);
    return subplans.rewrite(merged);
  }

  /**
   * Counts parents, each once: the copies inside a subplan that is repeated whole are no repeats.
   */
  private void count(RelNode rel) {
    if (uses.merge(rel, 1, Integer::sum) == 1) {
      rel.getInputs().forEach(this::count);
    }
  }

  private RelNode rewrite(RelNode rel) {
    RelNode result = done.get(rel);
    if (result == null) {
      result = Rels.mapInputs(rel, this::rewrite);
      if (pays(rel)) {
        result = new Shared(result);
      }
      done.put(rel, result);
    }
    return result;
  }

  private boolean pays(RelNode rel) {
    int copies = uses.getOrDefault(rel, 1);
    return copies > 1
        && !(rel instanceof Shared)
        && work(rel) * (copies - 1) > KEEP * estimates.rows(rel) * copies
        && Plans.isDeterministic(rel)
        && !Plans.readsWorkTable(rel);
  }

  /** The rows that a plan's joins, aggregates and sorts take in. A scan is as cheap as a copy. */
  private double work(RelNode rel) {
    Double total = work.get(rel);
    if (total == null) {
      double weight =
          rel instanceof Project || rel instanceof Filter || rel instanceof Union
              ? 0
              : rel instanceof Window || rel instanceof Sort ? 2 * KEEP + 1 : 1;
      total =
          rel instanceof Shared
              ? 0
              : rel.getInputs().stream()
                  .mapToDouble(input -> work(input) + weight * estimates.rows(input))
                  .sum();
      work.put(rel, total);
    }
    return total;
  }

  /** Compares nodes whose equal inputs are already one object, without descending far. */
  private record Identity(RelNode rel) {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Identity that
          && rel.getInputs().equals(that.rel.getInputs())
          && rel.deepEquals(that.rel);
    }

    @Override
    public int hashCode() {
      return rel.getInputs().isEmpty()
          ? rel.deepHashCode()
          : Objects.hash(rel.getClass(), rel.getInputs(), Plans.expressions(rel));
    }
  }
}
