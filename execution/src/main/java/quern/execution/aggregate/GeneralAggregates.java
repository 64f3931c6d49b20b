package quern.execution.aggregate;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import quern.error.ErrorCode;
import quern.error.QuernException;
import quern.execution.function.Arguments;
import quern.execution.function.Declarations;
import quern.execution.function.FunctionDefinition;
import quern.execution.function.FunctionFamily;
import quern.execution.function.Resolution;
import quern.execution.type.ArrayType;
import quern.execution.type.DataType;
import quern.execution.type.Primitive;

/** Declares the aggregates that pick a row, fold truths or bits, or gather values. */
public final class GeneralAggregates implements FunctionFamily {
  @Override
  public void declare(Declarations functions) {
    declareChoices(functions);
    declareFolds(functions);
    declareCollections(functions);
  }

  private static void declareChoices(Declarations functions) {
    byPosition(functions.aggregate("first", "first_value"), "The first x.", ChosenRow.Rule.FIRST)
        .orderSensitive();
    byPosition(functions.aggregate("last", "last_value"), "The last x.", ChosenRow.Rule.LAST)
        .orderSensitive();
    byPosition(functions.aggregate("any_value"), "The x of some row.", ChosenRow.Rule.FIRST);
    choosing(functions.aggregate("max_by"), ChosenRow.Rule.GREATEST)
        .help("max_by(x, key)", "The x of the row with the greatest key.")
        .signature(GeneralAggregates::byKey);
    choosing(functions.aggregate("min_by"), ChosenRow.Rule.LEAST)
        .help("min_by(x, key)", "The x of the row with the least key.")
        .signature(GeneralAggregates::byKey);
  }

  private static void declareFolds(Declarations functions) {
    functions
        .aggregate("count_if")
        .help("count_if(condition)", "The number of rows in which the condition is true.")
        .signature("boolean -> bigint")
        .neverFails()
        .implementation(Implementation.selfMerging((call, allocator) -> new CountIf(allocator)));
    truth(functions.aggregate("bool_and", "every"), "Whether every x is true.", false);
    truth(functions.aggregate("bool_or", "some", "any"), "Whether some x is true.", true);
    for (String operation : List.of("and", "or", "xor")) {
      functions
          .aggregate("bit_" + operation)
          .help(
              "bit_" + operation + "(x)",
              "The bitwise " + operation.toUpperCase(Locale.ROOT) + " of all x.")
          .signature("integral -> $0")
          .neverFails()
          .implementation(Implementation.selfMerging(BitFold::new));
    }
    functions
        .aggregate("approx_count_distinct")
        .help(
            "approx_count_distinct(x[, error])",
            "Estimates the number of distinct x, to a relative standard error of 0.022 or less.")
        .signature(GeneralAggregates::distinctEstimate)
        .neverFails()
        .implementation(
            new Implementation(call -> DistinctSketch.STATE_TYPES, DistinctSketch::new));
  }

  private static void declareCollections(Declarations functions) {
    functions
        .aggregate("collect_list", "array_agg")
        .help("collect_list(x)", "An array of the x that are not NULL.")
        .signature("T -> array<T>")
        .neverFails()
        .orderSensitive()
        .implementation(Implementation.collecting(CollectList::new));
    functions
        .aggregate("collect_list" + Parameters.WITHIN_GROUP)
        .signature(
            arguments ->
                arguments.returns(new ArrayType(Orderings.ownArguments(arguments, 1, 1).type(0))))
        .neverFails()
        .implementation(Implementation.collecting(CollectList::new));
    functions
        .aggregate("collect_set")
        .help("collect_set(x)", "An array of the distinct x that are not NULL.")
        .signature("T -> array<T>")
        .neverFails()
        .implementation(Implementation.collecting(CollectSet::new));
    functions
        .aggregate("listagg", "string_agg")
        .help(
            "listagg(x[, delimiter]) [WITHIN GROUP (ORDER BY key, ...)]",
            "The strings or binaries that are not NULL, joined.")
        .signature(arguments -> joining(arguments, arguments.requireCount(1, 2).size()))
        .neverFails()
        .orderSensitive()
        .implementation(Implementation.collecting(ListAgg::new));
    functions
        .aggregate("listagg" + Parameters.WITHIN_GROUP)
        .signature(arguments -> joining(arguments, Orderings.ownArguments(arguments, 1, 2).size()))
        .neverFails()
        .implementation(Implementation.collecting(ListAgg::new));
  }

  private static FunctionDefinition byPosition(
      FunctionDefinition function, String help, ChosenRow.Rule rule) {
    return choosing(function, rule)
        .help(function.name() + "(x[, ignoreNulls])", help)
        .signature(Orderings::valueAndFlag);
  }

  private static FunctionDefinition choosing(FunctionDefinition function, ChosenRow.Rule rule) {
    return function
        .neverFails()
        .implementation(
            new Implementation(
                call -> ChosenRow.stateTypes(rule, call),
                (call, context) -> new ChosenRow(rule, call, context.allocator())));
  }

  private static void truth(FunctionDefinition function, String help, boolean greatest) {
    function
        .help(function.name() + "(x)", help)
        .signature("boolean -> boolean")
        .neverFails()
        .implementation(
            Implementation.selfMerging(
                (call, allocator) -> new WordExtreme(Primitive.BOOLEAN, greatest, allocator)));
  }

  private static Resolution byKey(Arguments arguments) {
    Orderings.requireOrderable(arguments.requireCount(2), 1);
    return arguments.returns(arguments.type(0));
  }

  private static Resolution distinctEstimate(Arguments arguments) {
    if (arguments.requireCount(1, 2).size() == 1) {
      return arguments.returns(Primitive.BIGINT);
    }
    Number error = arguments.requireConstant(1, Number.class, "a constant number");
    if (!(error.doubleValue() > 0 && error.doubleValue() < 1)) {
      throw new QuernException(
          ErrorCode.INVALID_PARAMETER_VALUE,
          "The error of `approx_count_distinct` must lie between 0 and 1, but is " + error);
    }
    return arguments.returns(
        Primitive.BIGINT, arguments.type(0), arguments.implicit(1, Primitive.DOUBLE));
  }

  private static Resolution joining(Arguments arguments, int own) {
    DataType type = arguments.type(0) == Primitive.BINARY ? Primitive.BINARY : Primitive.STRING;
    List<DataType> types = new ArrayList<>(arguments.types());
    types.set(0, arguments.implicit(0, type));
    if (own == 2) {
      boolean binary = types.get(1) == Primitive.BINARY;
      if (!arguments.isConstant(1)
          || (types.get(1) != Primitive.VOID && binary != (type == Primitive.BINARY))) {
        throw arguments.mismatch(1, "a constant " + type);
      }
      types.set(1, arguments.implicit(1, type));
    }
    return arguments.returns(type, types);
  }
}
