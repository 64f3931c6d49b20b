package quern.s3;

import java.util.Map;
import java.util.TreeMap;

/** Made-up credentials. Tests take their options from here, and so reach only their own server. */
final class TestAccount {
  static final String ACCESS_KEY = "test-access-key";
  static final String SECRET_KEY = "test/secret+key";

  private TestAccount() {}

  /** Keeps the SDK from instance metadata and the user's files, and, by a bad URL, from Amazon. */
  static void isolate() {
    System.setProperty("aws.disableEc2Metadata", "true");
    System.setProperty("aws.endpointUrlS3", "no default endpoint");
    System.setProperty("aws.region", "us-east-1");
    System.setProperty("aws.configFile", "target/no-aws-config");
    System.setProperty("aws.sharedCredentialsFile", "target/no-aws-credentials");
  }

  /** The options for a server on loopback, then more names and values by turns. */
  static Map<String, String> options(int port, String... more) {
    isolate();
    Map<String, String> options = new TreeMap<>();
    options.put("s3.endpoint", "http://127.0.0.1:" + port);
    options.put("s3.region", "us-east-1");
    options.put("s3.access.key", ACCESS_KEY);
    options.put("s3.secret.key", SECRET_KEY);
    for (int i = 0; i < more.length; i += 2) {
      options.put(more[i], more[i + 1]);
    }
    return options;
  }
}
