package quern.execution.expr;

import quern.execution.type.DataType;

/** A column of the input, by position. */
public record ColumnRef(int index, DataType type) implements Expr {}
