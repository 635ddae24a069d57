/** Which lines of assembly come from which line of IR. All count from 0. */
export class LineMap {
  private readonly generated = new Map<number, number[]>();

  constructor(private readonly sourceLines: (number | null)[]) {
    sourceLines.forEach((source, line) => {
      if (source !== null) {
        const lines = this.generated.get(source - 1) ?? [];
        lines.push(line);
        this.generated.set(source - 1, lines);
      }
    });
  }

  sourceOf(assemblyLine: number): number | undefined {
    const line = this.sourceLines[assemblyLine];
    return typeof line === "number" ? line - 1 : undefined;
  }

  assemblyOf(sourceLine: number): number[] {
    return this.generated.get(sourceLine) ?? [];
  }

  /** Where the code starts of the first line of IR, from this one on, that has any. */
  assemblyFrom(sourceLine: number): number | undefined {
    const later = [...this.generated.keys()].filter((line) => line >= sourceLine);
    return this.assemblyOf(later.reduce((a, b) => Math.min(a, b), Infinity))[0];
  }
}
