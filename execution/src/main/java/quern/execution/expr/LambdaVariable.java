package quern.execution.expr;

import quern.execution.type.DataType;

/** A parameter of the nearest enclosing {@link Lambda} that declares this id. */
public record LambdaVariable(int id, DataType type) implements Expr {}
