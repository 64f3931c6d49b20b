package quern.planner.selfjoin;

import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.calcite.rel.BiRel;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.jspecify.annotations.Nullable;
import quern.planner.algebra.LiteralRows;
import quern.planner.algebra.Scan;
import quern.planner.subquery.Plans;

/** The tables that plans read. */
final class Tables {
  private final IdentityHashMap<RelNode, Map<Object, String>> known = new IdentityHashMap<>();

  /** The name of a table that both plans read, or null if there is none. */
  @Nullable String common(RelNode left, RelNode right) {
    Map<Object, String> others = of(left);
    return of(right).keySet().stream()
        .filter(others::containsKey)
        .findFirst()
        .map(others::get)
        .orElse(null);
  }

  /** Whether any node of the plan joins two inputs that read one table. */
  boolean hasSelfJoin(RelNode plan) {
    return Plans.anyNode(
        plan,
        true,
        rel -> rel instanceof BiRel join && common(join.getLeft(), join.getRight()) != null);
  }

  /** How many aggregates lie one above another at the top of a plan. */
  int aggregateDepth(RelNode plan) {
    int depth = 0;
    for (RelNode rel = plan; rel.getInputs().size() == 1; rel = rel.getInput(0)) {
      depth += rel instanceof Aggregate ? 1 : 0;
    }
    return depth;
  }

  private Map<Object, String> of(RelNode rel) {
    Map<Object, String> tables = known.get(rel);
    if (tables == null) {
      tables = new LinkedHashMap<>();
      if (rel instanceof Scan scan) {
        tables.put(scan.source(), scan.source().name());
      } else if (rel instanceof LiteralRows literal && literal.rows().size() > 1) {
        tables.put(literal.rows(), "VALUES");
      }
      for (RelNode input : rel.getInputs()) {
        tables.putAll(of(input));
      }
      known.put(rel, tables);
    }
    return tables;
  }
}
