package quern.hdfs;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.RegisterExtension;
import quern.testing.RemoteSqlContract;
import quern.testing.RemoteStore;

@Tag("servers")
class HdfsSqlTest extends RemoteSqlContract {
  @RegisterExtension static final HdfsServer SERVER = new HdfsServer();

  @Override
  protected RemoteStore newStore() {
    return SERVER.newStore();
  }
}
