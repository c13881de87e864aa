package io.podmuster.offload.plan;

/**
 * Why a job is where it is, in Podmuster's own words. It reaches records, Events and pods, so it
 * never quotes a site.
 *
 * @param reason in CamelCase, as in an Event
 */
public record JobCause(String reason, String message) {
  public static final JobCause NONE = new JobCause("", "");

  public static final String TOO_LARGE = "GroupTooLarge";
}
