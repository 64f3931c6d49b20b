package quern.planner.analysis;

import org.apache.calcite.rel.RelNode;
import quern.execution.type.StructType;

/**
 * A query as relational algebra.
 *
 * @param schema the names and types of its columns; unlike the algebra's, these names may repeat
 */
public record BoundQuery(RelNode rel, StructType schema) {}
