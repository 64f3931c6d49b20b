package quern.planner.analysis.query;

import quern.planner.analysis.expression.Leaf;
import quern.planner.analysis.scope.Relation;

/** A query or table that binds itself, as a DataFrame does. It reads no enclosing query. */
public abstract class Embedded extends Leaf {
  protected Embedded() {}

  public abstract Relation bind(QueryBinder queries);

  /** Rows that are already bound. They keep their tables' names and their hidden columns. */
  public static Embedded of(Relation rows) {
    return new Embedded() {
      @Override
      public Relation bind(QueryBinder queries) {
        return rows;
      }
    };
  }
}
