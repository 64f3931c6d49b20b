package quern.execution.function;

/** Decides the types of a call, or throws one of the errors that {@link Arguments} makes. */
@FunctionalInterface
public interface Signature {
  Resolution resolve(Arguments arguments);
}
