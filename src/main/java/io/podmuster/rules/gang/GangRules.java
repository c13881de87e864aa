package io.podmuster.rules.gang;

import io.podmuster.rules.Rule;
import java.util.List;

/** The rules about gangs that are ambiguous or can never form. */
public final class GangRules {
  public static final List<Rule> ALL =
      List.of(
          new UnknownLevel(),
          new TemplatesDisagree(),
          new TwoMechanisms(),
          new LevelIgnored(),
          new NoGroupNamed(),
          new NoIdentity(),
          new CopiedLabels(),
          new BadMinCount(),
          new CutShort(),
          new LauncherOutside(),
          new RolesNotCounted(),
          new TopologyIgnored(),
          new UnmappedScheduler(),
          new MisspeltScheduler(),
          new ApiNotServed(),
          new TooFewPods(),
          new StartOrderDeadlock(),
          new ShortLastWave(),
          new MinimumBelowNeed(),
          new SplitSchedulers(),
          new CompetingMarkers(),
          new UnreadMarker(),
          new SharedGroup(),
          new GatedWithNode(),
          new PinnedMember(),
          new AboveKueueCount(),
          new AdmittedInParts(),
          new MisplacedKey());

  private GangRules() {}
}
