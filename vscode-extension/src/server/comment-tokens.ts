import * as vscode from "vscode";

const NUMBERS_PER_TOKEN = 5;

/** Drops the semantic tokens of comments, which would paint over the RUN and CHECK lines' colours. */
export function withoutComments(
  tokens: vscode.SemanticTokens | null | undefined,
  types: string[],
): vscode.SemanticTokens | undefined {
  if (!tokens) {
    return undefined;
  }
  const kept = new vscode.SemanticTokensBuilder();
  let line = 0;
  let column = 0;
  for (let i = 0; i < tokens.data.length; i += NUMBERS_PER_TOKEN) {
    const [down = 0, right = 0, length = 0, type = 0, modifiers] = tokens.data.subarray(
      i,
      i + NUMBERS_PER_TOKEN,
    );
    line += down;
    column = down === 0 ? column + right : right;
    if (types[type] !== "comment") {
      kept.push(line, column, length, type, modifiers);
    }
  }
  return kept.build();
}
