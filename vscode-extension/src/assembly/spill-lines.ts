const CLAUSE = /^\s*s_clause\s+(0x[\da-f]+)/;

/** The lines of a listing that `llc` comments as spills, or as reloads. */
export function linesCommented(what: "Spill" | "Reload", lines: string[]): number[] {
  const comment = new RegExp(String.raw`\d+-byte (Folded )?${what}\b`);
  return lines.flatMap((text, line) => {
    if (!comment.test(text)) {
      return [];
    }
    // An AMDGPU clause carries the comment for its instructions, of which it counts all but one.
    const clause = CLAUSE.exec(text)?.[1];
    return clause === undefined
      ? [line]
      : Array.from({ length: Number(clause) + 1 }, (_, index) => line + 1 + index);
  });
}
