package dev.irlens.passes.tool;

/** A confined tool did not run, or not to its end, as it would write outside its folder. */
public final class Refusal extends ToolException {
  private static final long serialVersionUID = 1;

  private final String reason;

  Refusal(String reason) {
    super("The flags of a RUN line may write only in its temporary folder, and " + reason + ".");
    this.reason = reason;
  }

  /** The cause alone, as part of a sentence. */
  public String reason() {
    return reason;
  }
}
