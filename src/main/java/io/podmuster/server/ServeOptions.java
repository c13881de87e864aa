package io.podmuster.server;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The command line of {@code podmuster serve}.
 *
 * @param tlsDir null where Podmuster issues its own certificate
 */
public record ServeOptions(
    String bind,
    int port,
    int managementPort,
    @Nullable Path tlsDir,
    @Nullable Path kubeconfig,
    boolean noCluster,
    @Nullable Path config) {}
