package quern.formats.parquet.metadata;

import static quern.formats.parquet.metadata.DamageException.check;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import quern.execution.type.ArrayType;
import quern.execution.type.DataType;
import quern.execution.type.Field;
import quern.execution.type.MapType;
import quern.execution.type.StructType;
import quern.formats.parquet.metadata.SchemaElement.Annotation;

/** Turns a schema, which a file lists depth first, into top-level columns. */
final class SchemaReader {
  private static final int DEEPEST = 100;

  private final Iterator<SchemaElement> elements;
  private int leafCount;

  private record Node(SchemaElement element, List<Node> children) {}

  SchemaReader(List<SchemaElement> elements) {
    this.elements = elements.iterator();
  }

  List<Column> readColumns() {
    List<Column> columns = new ArrayList<>();
    for (int left = next().childCount; left > 0; left--) {
      int leaf = leafCount;
      Node node = readNode(0);
      SchemaElement element = node.element();
      if (isLeaf(element) && element.repetition != SchemaElement.REPEATED) {
        columns.add(LeafTypes.column(element, leaf));
      } else {
        columns.add(
            new Column(
                element.name,
                fieldType(node),
                leaf,
                true,
                PhysicalType.BYTE_ARRAY,
                0,
                Conversion.NONE,
                "nested"));
      }
    }
    check(!elements.hasNext(), "its schema is malformed");
    return columns;
  }

  /** The chunks in a row group, once the columns are read. */
  int leafCount() {
    return leafCount;
  }

  private SchemaElement next() {
    check(elements.hasNext(), "its schema ends too early");
    return elements.next();
  }

  private Node readNode(int depth) {
    check(depth < DEEPEST, "its schema is nested over " + DEEPEST + " deep");
    SchemaElement element = next();
    List<Node> children = new ArrayList<>();
    for (int i = 0; i < element.childCount; i++) {
      children.add(readNode(depth + 1));
    }
    if (isLeaf(element)) {
      leafCount++;
    }
    return new Node(element, children);
  }

  private static boolean isLeaf(SchemaElement element) {
    return element.childCount <= 0 && element.physical != null;
  }

  private static DataType fieldType(Node node) {
    DataType type = valueType(node);
    return node.element().repetition == SchemaElement.REPEATED ? new ArrayType(type) : type;
  }

  private static DataType valueType(Node node) {
    SchemaElement element = node.element();
    if (isLeaf(element)) {
      return LeafTypes.column(element, 0).type();
    }
    boolean collection =
        element.annotation == Annotation.LIST || element.annotation == Annotation.MAP;
    if (collection
        && node.children().size() == 1
        && node.children().get(0).element().repetition == SchemaElement.REPEATED) {
      return collectionType(element, node.children().get(0));
    }
    return new StructType(
        node.children().stream()
            .map(child -> new Field(child.element().name, fieldType(child)))
            .toList());
  }

  private static DataType collectionType(SchemaElement collection, Node repeated) {
    List<Node> fields = repeated.children();
    if (collection.annotation == Annotation.MAP && fields.size() == 2) {
      return new MapType(fieldType(fields.get(0)), fieldType(fields.get(1)));
    }
    // In the older layouts of a list, the repeated node is itself the element.
    String name = repeated.element().name;
    boolean wrapsElement =
        fields.size() == 1 && !name.equals("array") && !name.equals(collection.name + "_tuple");
    return new ArrayType(wrapsElement ? fieldType(fields.get(0)) : valueType(repeated));
  }
}
