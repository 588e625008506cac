package dev.flexdoctor.evidence.network;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A policy-based route for TCP from VMs. It is tried before every other route.
 *
 * @param nextHop a load balancer's address; null if it hands the traffic to the other routes
 * @param tags empty if it applies to every VM
 */
public record PolicyRoute(
    String name,
    String source,
    String destination,
    long priority,
    @Nullable String nextHop,
    List<String> tags) {}
