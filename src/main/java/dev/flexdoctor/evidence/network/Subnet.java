package dev.flexdoctor.evidence.network;

import dev.flexdoctor.evidence.SubnetName;
import org.jspecify.annotations.Nullable;

/**
 * A subnet's settings.
 *
 * @param range its primary IPv4 range
 * @param ipv6Range null unless its VMs can have IPv6 addresses
 * @param reservedFor the purpose that keeps VMs out of it, such as REGIONAL_MANAGED_PROXY
 */
public record Subnet(
    SubnetName name,
    NetworkName network,
    String range,
    @Nullable String ipv6Range,
    boolean privateGoogleAccess,
    @Nullable String reservedFor) {}
