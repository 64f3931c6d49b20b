package quern.formats.json;

import org.jspecify.annotations.Nullable;
import quern.formats.text.Shape;
import quern.formats.text.Window;
import quern.formats.text.value.Classifier;

/** Notes the values at one place of the records in its shape, and keeps the observers below it. */
final class Observer {
  /** What all observers of a reader share. */
  record Source(Window window, Tape tape, Classifier classifier, boolean infersTimestamps) {}

  private final Shape shape;
  private final Source source;
  private @Nullable KeyCache<Observer> fields;
  private @Nullable Observer elements;
  private @Nullable Observer mapValues;

  Observer(Shape shape, Source source) {
    this.shape = shape;
    this.source = source;
  }

  void add(int node) {
    Tape tape = source.tape();
    switch (tape.kind(node)) {
      case Tape.LITERAL ->
          source
              .classifier()
              .addLiteral(source.window().data(), tape.start(node), tape.end(node), shape.values());
      case Tape.STRING ->
          source
              .classifier()
              .addText(
                  source.window().data(),
                  tape.start(node),
                  tape.end(node),
                  source.infersTimestamps(),
                  shape.values());
      case Tape.OBJECT -> {
        shape.addObject();
        for (int key = node + 1; key < tape.next(node); key = tape.next(key + 1)) {
          field(key).add(key + 1);
        }
      }
      case Tape.ARRAY -> {
        elements = elements == null ? new Observer(shape.addArray(), source) : elements;
        for (int element = node + 1; element < tape.next(node); element = tape.next(element)) {
          elements.add(element);
        }
      }
      default -> {}
    }
  }

  private Observer field(int key) {
    Shape merged = shape.mapValues();
    if (merged != null) {
      fields = null;
      mapValues = mapValues == null ? new Observer(merged, source) : mapValues;
      return mapValues;
    }
    fields =
        fields == null
            ? new KeyCache<>(name -> new Observer(shape.addField(name), source))
            : fields;
    return fields.get(source.window().data(), source.tape().start(key), source.tape().end(key));
  }
}
