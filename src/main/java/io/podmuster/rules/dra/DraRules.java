package io.podmuster.rules.dra;

import io.podmuster.rules.Rule;
import java.util.List;

/** The rules about dynamic resource allocation. */
public final class DraRules {
  public static final List<Rule> ALL =
      List.of(
          new DanglingClaim(),
          new InvalidClaim(),
          new InvalidClaimUse(),
          new MissingSource(),
          new MissingDeviceClass(),
          new TooManyDevices(),
          new AdminAccess(),
          new UnknownRequest(),
          new SharedClaim(),
          new UnusedClaim(),
          new DoubleGpus());

  private DraRules() {}
}
