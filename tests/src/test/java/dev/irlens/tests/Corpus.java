package dev.irlens.tests;

import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Public IR files beside the checkout, with what LLVM 20 and 22 say of each. */
record Corpus(Path file, String llvm20, String llvm22) {
  static List<Corpus> all() {
    var root = Needs.corpus();
    return Run.read(root.resolve("verdicts.tsv"))
        .lines()
        .skip(1)
        .map(line -> line.split("\t"))
        .map(cells -> new Corpus(root.resolve(cells[0]), cells[1], cells[2]))
        .toList();
  }

  /** Every n-th of the items. */
  static <T> List<T> sample(List<T> items, int stride) {
    return IntStream.range(0, items.size())
        .filter(i -> i % stride == 0)
        .mapToObj(items::get)
        .toList();
  }

  static int stride() {
    return Integer.getInteger("irlens.corpusStride");
  }

  boolean valid(String llvm) {
    return (llvm.equals("22") ? llvm22 : llvm20).equals("valid");
  }

  /** Its RUN lines may make modules of it, which are then judged in its place. */
  boolean mayBeATemplate() {
    return Pattern.compile("RUN:.*\\b(split-file|sed|grep) [^|\\n]*%s").matcher(text()).find();
  }

  String text() {
    return Run.read(file);
  }
}
