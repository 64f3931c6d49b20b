package quern.leaks;

import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.HierarchyTraversalMode;
import org.junit.platform.commons.support.ModifierSupport;

/**
 * Fails a test that leaves a thread of Quern's, a spill folder or an open data file behind. JUnit
 * finds it in every module. Leaked memory fails the close of its session or pool, by an assertion.
 */
public final class LeakCheck implements BeforeAllCallback, BeforeEachCallback {
  private static final Duration PATIENCE = Duration.ofSeconds(10);
  private static final ExtensionContext.Namespace NAMESPACE =
      ExtensionContext.Namespace.create(LeakCheck.class);

  @Override
  public void beforeAll(ExtensionContext testClass) {
    checkAtEndOf(testClass);
  }

  /** A session that tests share starts its threads in one of them, so only its class is checked. */
  @Override
  public void beforeEach(ExtensionContext test) {
    boolean shares =
        test.getTestInstanceLifecycle().orElseThrow() == TestInstance.Lifecycle.PER_CLASS
            || Stream.concat(
                    Stream.of(test.getRequiredTestClass()), test.getEnclosingTestClasses().stream())
                .anyMatch(LeakCheck::closesSomethingAtItsEnd);
    if (!shares) {
      checkAtEndOf(test);
    }
  }

  private static boolean closesSomethingAtItsEnd(Class<?> type) {
    return !AnnotationSupport.findAnnotatedMethods(
                type, AfterAll.class, HierarchyTraversalMode.TOP_DOWN)
            .isEmpty()
        || Stream.of(AutoClose.class, RegisterExtension.class)
            .flatMap(mark -> AnnotationSupport.findAnnotatedFields(type, mark).stream())
            .anyMatch(ModifierSupport::isStatic);
  }

  /** The store is closed last, after the test's own fields. */
  private static void checkAtEndOf(ExtensionContext context) {
    Holdings before = Holdings.now();
    AutoCloseable check = () -> before.assertNothingAdded(PATIENCE);
    context.getStore(NAMESPACE).put(context.getUniqueId(), check);
  }
}
