package dev.irlens.passes.verify;

/** Lets the fuzzer at the reader of this package. */
public final class ComplaintProbe {
  private ComplaintProbe() {}

  public static void read(String log) {
    new Transcript(log).complaints().forEach(Complaint::key);
  }
}
