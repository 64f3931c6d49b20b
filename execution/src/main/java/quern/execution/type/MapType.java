package quern.execution.type;

import java.util.List;

/** Keys with values, stored as a list of {@link #entry} structs. */
public record MapType(DataType key, DataType value) implements DataType {
  public StructType entry() {
    return new StructType(List.of(new Field("key", key), new Field("value", value)));
  }

  @Override
  public Layout layout() {
    return Layout.LIST;
  }

  @Override
  public List<DataType> childTypes() {
    return List.of(entry());
  }

  @Override
  public String toString() {
    return "MAP<" + key + ", " + value + ">";
  }
}
