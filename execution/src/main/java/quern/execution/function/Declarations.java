package quern.execution.function;

import java.util.ArrayList;
import java.util.List;

/** Collects the functions of one family. Names are in lower case, and the first is canonical. */
public final class Declarations {
  private final List<FunctionDefinition> definitions = new ArrayList<>();

  Declarations() {}

  public FunctionDefinition scalar(String name, String... aliases) {
    return add(FunctionDefinition.Kind.SCALAR, name, aliases);
  }

  public FunctionDefinition aggregate(String name, String... aliases) {
    return add(FunctionDefinition.Kind.AGGREGATE, name, aliases);
  }

  /** A function that only the window operator computes. */
  public FunctionDefinition window(String name, String... aliases) {
    return add(FunctionDefinition.Kind.WINDOW, name, aliases);
  }

  /** A function that makes rows. Its kernel gives them as an array of structs. */
  public FunctionDefinition generator(String name, String... aliases) {
    return add(FunctionDefinition.Kind.GENERATOR, name, aliases);
  }

  List<FunctionDefinition> definitions() {
    return List.copyOf(definitions);
  }

  private FunctionDefinition add(FunctionDefinition.Kind kind, String name, String... aliases) {
    FunctionDefinition definition = new FunctionDefinition(kind, name, List.of(aliases));
    definitions.add(definition);
    return definition;
  }
}
