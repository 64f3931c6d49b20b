package quern.planner.algebra;

import org.apache.calcite.rel.metadata.BuiltInMetadata;
import org.apache.calcite.rel.metadata.MetadataHandler;
import org.apache.calcite.rel.metadata.MetadataHandlerProvider;
import org.apache.calcite.rel.metadata.RelMetadataQuery;

/**
 * Stands in for Calcite's metadata handlers, which are generated at run time and slow to start.
 * Quern has its own facts and estimates; Calcite's plan printer only asks whether a node is
 * visible.
 */
final class NoMetadata implements MetadataHandlerProvider {
  private NoMetadata() {}

  static RelMetadataQuery query() {
    return new RelMetadataQuery(new NoMetadata());
  }

  @Override
  @SuppressWarnings("NullAway") // the query only stores it
  public <H extends MetadataHandler<?>> H handler(Class<H> type) {
    BuiltInMetadata.ExplainVisibility.Handler visible = (rel, query, level) -> true;
    return type.isInstance(visible) ? type.cast(visible) : null;
  }
}
