package quern.jdbc;

import static java.util.Objects.requireNonNull;

import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import quern.execution.expr.Literal;
import quern.execution.type.ArrayType;
import quern.execution.type.DataType;
import quern.planner.session.JavaValues;

/** The value of an array. {@link #getArray()} gives an {@code Object[]}. */
record QuernArray(Literal literal) implements Array {
  @Override
  public String getBaseTypeName() {
    return elementType().toString();
  }

  @Override
  public int getBaseType() {
    return JdbcTypes.describe(elementType()).code();
  }

  @Override
  public Object getArray() {
    return elements().toArray();
  }

  @Override
  public Object getArray(long first, int count) throws SQLException {
    List<?> elements = elements();
    SqlErrors.checkNotNegative(count, "number of elements");
    int from = SqlErrors.index(QuernStatement.toInt(first), elements.size(), "element");
    return elements.stream().skip(from).limit(count).toArray();
  }

  @Override
  public void free() {}

  @Override
  public String toString() {
    return elements().toString();
  }

  @Override
  public Object getArray(Map<String, Class<?>> map) throws SQLException {
    throw SqlErrors.unsupported("Array.getArray");
  }

  @Override
  public Object getArray(long index, int count, Map<String, Class<?>> map) throws SQLException {
    throw SqlErrors.unsupported("Array.getArray");
  }

  @Override
  public ResultSet getResultSet() throws SQLException {
    throw SqlErrors.unsupported("Array.getResultSet");
  }

  @Override
  public ResultSet getResultSet(Map<String, Class<?>> map) throws SQLException {
    throw SqlErrors.unsupported("Array.getResultSet");
  }

  @Override
  public ResultSet getResultSet(long index, int count) throws SQLException {
    throw SqlErrors.unsupported("Array.getResultSet");
  }

  @Override
  public ResultSet getResultSet(long index, int count, Map<String, Class<?>> map)
      throws SQLException {
    throw SqlErrors.unsupported("Array.getResultSet");
  }

  private DataType elementType() {
    return ((ArrayType) literal.type()).element();
  }

  private List<?> elements() {
    return (List<?>)
        requireNonNull(JavaValues.toJava(literal.value(), literal.type(), QuernStruct::new));
  }
}
