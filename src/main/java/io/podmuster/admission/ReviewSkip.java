package io.podmuster.admission;

/** Why a review is allowed without being judged. */
enum ReviewSkip {
  NOT_JUDGED("no rule looks at this kind or operation"),
  HARMLESS_UPDATE("the update changes nothing that a rule reads, or lets go of the object"),
  WRITTEN_BY_OWNER("a trusted controller wrote it for an owner that was judged");

  private final String clause;

  ReviewSkip(String clause) {
    this.clause = clause;
  }

  @Override
  public String toString() {
    return clause;
  }
}
