package quern.execution.jit;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.function.Supplier;

/**
 * Makes a call that the JIT does not inline, for a few nanoseconds more than a plain one.
 *
 * <p>HotSpot inlines whatever is hot. For code with many callers, such as the allocator, that
 * multiplies the compiler's work while queries wait for it. A tight loop that is inlined into a
 * large method loses its registers. An embedded engine can pass no flag to say so.
 */
public final class OutOfLine {
  /** A handle is inlined only if it is a constant, which an array's element never is. */
  private static final MethodHandle[] HANDLES = {
    find(Supplier.class, "get", Object.class), find(Runnable.class, "run", void.class)
  };

  private OutOfLine() {}

  @SuppressWarnings("unchecked") // The handle returns what the supplier does.
  public static <T> T get(Supplier<T> supplier) {
    try {
      return (T) HANDLES[0].invokeExact(supplier);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  public static void run(Runnable action) {
    try {
      HANDLES[1].invokeExact(action);
    } catch (Throwable e) {
      throw unchecked(e);
    }
  }

  private static RuntimeException unchecked(Throwable thrown) {
    if (thrown instanceof Error error) {
      throw error;
    }
    return thrown instanceof RuntimeException same ? same : new IllegalStateException(thrown);
  }

  private static MethodHandle find(Class<?> owner, String name, Class<?> result) {
    try {
      return MethodHandles.publicLookup().findVirtual(owner, name, MethodType.methodType(result));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(owner + " has no method " + name, e);
    }
  }
}
