package dev.irlens.passes.log;

/**
 * Where a log has a function, or a part of one.
 *
 * @param pass what has changed it since the printing before
 * @param start in bytes, as is the length, which is 0 where the function is gone
 */
record Printing(String pass, Form form, boolean machine, long start, long length) {
  enum Form {
    WHOLE,
    /** The blocks of one loop, with its preheader and exits. */
    LOOP,
    /** Of {@code -print-changed=diff}, which has both sides. */
    DIFF
  }
}
