package quern.ui;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import quern.error.ErrorCode;
import quern.error.QuernException;

/** Serves the page's files and its data to this machine, for reading only. */
final class Server implements AutoCloseable {
  private static final String API = "/api/";

  /** A site that points its own name at 127.0.0.1 still sends that name. Tunnels vary the port. */
  private static final Pattern LOCAL_HOST =
      Pattern.compile("(?i)(localhost|127\\.0\\.0\\.1|\\[::1])(:\\d{1,5})?");

  private static final Pattern FILE = Pattern.compile("/([a-z]+\\.(html|css|js|svg))");
  private static final Map<String, String> TYPES =
      Map.of(
          "html", "text/html", "css", "text/css", "js", "text/javascript", "svg", "image/svg+xml");
  private static final Map<String, String> HEADERS =
      Map.of(
          "Content-Security-Policy",
          "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
              + " connect-src 'self'; base-uri 'none'; form-action 'none';"
              + " frame-ancestors 'none'; require-trusted-types-for 'script'",
          "Cross-Origin-Resource-Policy",
          "same-origin",
          "X-Content-Type-Options",
          "nosniff",
          "Referrer-Policy",
          "no-referrer",
          "Cache-Control",
          "no-store",
          "Allow",
          "GET, HEAD");

  private final Function<String, Optional<? extends Record>> data;
  private final HttpServer http;
  private final ExecutorService threads = Executors.newCachedThreadPool(Server::daemon);

  private record Reply(int status, String type, String body) {
    static Reply refusal(int status, String reason) {
      return new Reply(status, "text/plain", reason + "\n");
    }
  }

  /** Starts serving. {@code data} is given what follows {@code /api/} in a path. */
  Server(int port, Function<String, Optional<? extends Record>> data) {
    this.data = data;
    this.http = bind(port);
    http.setExecutor(threads);
    http.createContext("/", this::handle);
    // Started by a daemon, the server's own thread is one too, and so lets the program exit.
    CompletableFuture.runAsync(http::start, threads).join();
  }

  int port() {
    return http.getAddress().getPort();
  }

  InetSocketAddress address() {
    return http.getAddress();
  }

  @Override
  public void close() {
    http.stop(0);
    threads.shutdown();
  }

  @SuppressWarnings("AddressSelection") // The printed address must hold if IPv6 is preferred.
  private static HttpServer bind(int port) {
    try {
      return HttpServer.create(new InetSocketAddress("127.0.0.1", port), 0);
    } catch (IOException e) {
      throw new QuernException(
              ErrorCode.INVALID_SETTING,
              "The web page cannot listen at port " + port + ": " + e.getMessage(),
              e)
          .withHint("Set `ui.port` to another port, or to 0 for any that is free.");
    }
  }

  private static Thread daemon(Runnable work) {
    Thread thread = new Thread(work, "quern-ui");
    thread.setDaemon(true);
    return thread;
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      Reply reply = answer(exchange);
      HEADERS.forEach(exchange.getResponseHeaders()::set);
      exchange.getResponseHeaders().set("Content-Type", reply.type() + "; charset=utf-8");
      if (exchange.getRequestMethod().equals("HEAD")) {
        exchange.sendResponseHeaders(reply.status(), -1);
      } else {
        byte[] body = reply.body().getBytes(UTF_8);
        exchange.sendResponseHeaders(reply.status(), body.length);
        exchange.getResponseBody().write(body);
      }
    }
  }

  private Reply answer(HttpExchange exchange) throws IOException {
    List<String> hosts = exchange.getRequestHeaders().getOrDefault("Host", List.of());
    if (hosts.size() != 1 || !LOCAL_HOST.matcher(hosts.get(0)).matches()) {
      return Reply.refusal(
          HttpURLConnection.HTTP_FORBIDDEN, "Open this page as localhost or 127.0.0.1.");
    }
    if (!Set.of("GET", "HEAD").contains(exchange.getRequestMethod())) {
      return Reply.refusal(HttpURLConnection.HTTP_BAD_METHOD, "This page is read-only.");
    }
    String path = exchange.getRequestURI().getRawPath();
    Optional<Reply> found =
        path.startsWith(API)
            ? data.apply(path.substring(API.length()))
                .map(
                    view -> new Reply(HttpURLConnection.HTTP_OK, "application/json", Json.of(view)))
            : file(path.equals("/") ? "/index.html" : path);
    return found.orElse(Reply.refusal(HttpURLConnection.HTTP_NOT_FOUND, "There is no such page."));
  }

  private static Optional<Reply> file(String path) throws IOException {
    Matcher name = FILE.matcher(path);
    try (InputStream in = name.matches() ? Server.class.getResourceAsStream(name.group(1)) : null) {
      return in == null
          ? Optional.empty()
          : Optional.of(
              new Reply(
                  HttpURLConnection.HTTP_OK,
                  requireNonNull(TYPES.get(name.group(2))),
                  new String(in.readAllBytes(), UTF_8)));
    }
  }
}
