package quern;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import quern.execution.expr.Literal;
import quern.planner.session.Command;
import quern.planner.session.JavaValues;
import quern.planner.session.Session;
import quern.planner.session.Settings;
import quern.rdd.Cancellation;
import quern.rdd.RddContext;
import quern.rdd.RddSession;
import quern.sql.ParsedStatement;
import quern.sql.tree.Parameter;

/**
 * A session: tables, views, settings and the threads that run queries. It is safe for several
 * threads. Every failure is a {@link QuernException}, after which the session goes on.
 *
 * <pre>{@code
 * try (Quern quern = Quern.builder().config("threads", 4).open()) {
 *   quern.sql("SELECT count(*) FROM 'data/*.parquet' WHERE price > ?", 100).show();
 * }
 * }</pre>
 */
public final class Quern implements RddSession, AutoCloseable {
  private final Session session;

  private Quern(Session session) {
    this.session = session;
  }

  public static Builder builder() {
    return new Builder();
  }

  /**
   * Runs a command at once; or checks a query, which then runs at each action on the result.
   *
   * @param arguments one for each {@code ?}
   */
  public DataFrame sql(String sql, @Nullable Object... arguments) {
    return start(session.parse(sql), Arrays.stream(arguments).map(JavaValues::toLiteral).toList());
  }

  /** As {@link #sql(String, Object...)}, with an argument for each {@code :name}. */
  public DataFrame sql(String sql, Map<String, ?> arguments) {
    ParsedStatement parsed = session.parse(sql);
    List<Literal> values = new ArrayList<>();
    for (Parameter parameter : parsed.parameters()) {
      if (parameter.name == null || !arguments.containsKey(parameter.name)) {
        throw Command.unbound(parameter);
      }
      values.add(JavaValues.toLiteral(arguments.get(parameter.name)));
    }
    return start(parsed, values);
  }

  @Override
  public RddContext rddContext() {
    RddContext context = session.rddContext();
    context.setFileSystemOptions(() -> session.settings().fileSystemOptions());
    return context;
  }

  /** Cancels running queries, and frees the session's tables, memory and threads. */
  @Override
  public void close() {
    session.close();
  }

  private DataFrame start(ParsedStatement parsed, List<Literal> values) {
    Command command = session.prepare(parsed, values);
    if (command.givesRows()) {
      return new DataFrame(command.frozen());
    }
    command.execute(new Cancellation()).close();
    return new DataFrame(null);
  }

  /** Gathers the settings of a new session. */
  public static final class Builder {
    private Settings settings = Settings.DEFAULTS;

    private Builder() {}

    /** Sets what {@code SET name = value} would, and fails at once if either is wrong. */
    public Builder config(String name, Object value) {
      settings = settings.with(name, value.toString());
      return this;
    }

    public Quern open() {
      return new Quern(Session.open(null, settings));
    }
  }
}
