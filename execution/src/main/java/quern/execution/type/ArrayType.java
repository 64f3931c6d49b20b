package quern.execution.type;

import java.util.List;

/** A list of values of one type. */
public record ArrayType(DataType element) implements DataType {
  @Override
  public Layout layout() {
    return Layout.LIST;
  }

  @Override
  public List<DataType> childTypes() {
    return List.of(element);
  }

  @Override
  public String toString() {
    return "ARRAY<" + element + ">";
  }
}
