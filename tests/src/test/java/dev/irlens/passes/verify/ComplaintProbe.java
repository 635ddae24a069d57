package dev.irlens.passes.verify;

/** Lets the fuzzer at the reader of this package. */
public final class ComplaintProbe {
  private ComplaintProbe() {}

  public static void read(String log) {
    Complaint.readAll(log).forEach(Complaint::key);
  }
}
