package dev.irlens.model.syntax;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Sets of words that the layers above the parser need too. */
public final class Keywords {
  /** The types that are one keyword. */
  public static final Set<String> TYPES =
      Set.of(
          "ptr",
          "void",
          "half",
          "bfloat",
          "float",
          "double",
          "fp128",
          "x86_fp80",
          "ppc_fp128",
          "x86_mmx",
          "x86_amx",
          "label",
          "token",
          "metadata");

  /** The constants that are one keyword. */
  public static final Set<String> CONSTANTS =
      Set.of("true", "false", "null", "none", "undef", "poison", "zeroinitializer");

  public static final List<String> USUAL_INTEGER_TYPES =
      List.of("i1", "i8", "i16", "i32", "i64", "i128");

  public static final List<String> INTEGER_PREDICATES =
      List.of("eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle");

  public static final List<String> FLOAT_PREDICATES =
      List.of(
          "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "ueq", "ugt", "uge", "ult", "ule", "une",
          "uno", "true", "false");

  private static final Set<String> EXPRESSION_FLAGS =
      Stream.of(
              List.of("inbounds", "inrange", "nusw", "nuw", "nsw", "exact"),
              INTEGER_PREDICATES,
              FLOAT_PREDICATES)
          .flatMap(List::stream)
          .collect(Collectors.toUnmodifiableSet());

  private Keywords() {}

  static boolean isExpressionFlag(String word) {
    return EXPRESSION_FLAGS.contains(word);
  }
}
