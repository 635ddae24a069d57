import type { Block, Graph } from "../../src/protocol";
import { count } from "../wording";

/** Beyond this many blocks the shape matters more than the instructions, which make it huge. */
const MOST_BLOCKS_WITH_PREVIEW = 24;
const LONGEST_LINE = 36;

export const FONT_SIZE = 11;
export const LINE_HEIGHT = 15;
export const INSET = 8;

export interface Line {
  text: string;
  role: "name" | "instruction" | "suspends" | "divergent" | "spills";
}

export function linesOf(block: Block, graph: Graph): Line[] {
  const body =
    graph.nodes.length <= MOST_BLOCKS_WITH_PREVIEW
      ? block.preview
      : [count(block.instructions, "instruction")];
  const traffic = [
    ...(block.spills > 0 ? [`${block.spills} spilling`] : []),
    ...(block.reloads > 0 ? [`${block.reloads} reloading`] : []),
  ];
  return [
    { text: shorten(`${block.name}:`), role: "name" },
    ...body.map((text): Line => ({ text: shorten(text), role: "instruction" })),
    ...(block.suspends ? [{ text: "suspend point", role: "suspends" } as const] : []),
    ...(block.divergent ? [{ text: "divergent branch", role: "divergent" } as const] : []),
    ...(traffic.length > 0 ? [{ text: traffic.join(", "), role: "spills" } as const] : []),
  ];
}

const ruler = new OffscreenCanvas(0, 0).getContext("2d");

export function widthOf(texts: string[]): number {
  if (ruler === null) {
    throw new Error("This window cannot measure text.");
  }
  ruler.font = `${FONT_SIZE}px ${getComputedStyle(document.body).getPropertyValue("--code")}`;
  return Math.ceil(Math.max(...texts.map((text) => ruler.measureText(text).width)));
}

function shorten(text: string): string {
  return text.length <= LONGEST_LINE ? text : `${text.slice(0, LONGEST_LINE - 1)}…`;
}
