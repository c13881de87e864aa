package io.podmuster.offload;

import io.podmuster.json.Field;
import io.podmuster.offload.pack.ChunkedDocument;
import io.podmuster.offload.plan.CallResult;
import io.podmuster.offload.plan.LogEvidence;
import io.podmuster.offload.plan.RemoteJob;
import java.util.List;
import java.util.Map;

/**
 * An interLink API server. No call is ever repeated here. All but the group call throw {@link
 * SiteException}.
 */
interface Site {
  /** Whether the ping lists the capability {@code pod-group-create}. */
  boolean takesGroups();

  CallResult createGroup(RemoteJob job, ChunkedDocument body);

  /** The site's entries by pod UID. Some may be missing. */
  Map<String, Field> status(List<PodReference> pods);

  void delete(Field pod);

  /** The last lines of a container's log. */
  String logTail(Field pod, String container);

  /** What a pod's log shows of its run. */
  LogEvidence evidence(Field pod);
}
