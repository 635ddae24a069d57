import ELK, { type ElkNode } from "elkjs/lib/elk-api";
import type { Graph } from "../../src/protocol";
import { FONT_SIZE, INSET, LINE_HEIGHT, linesOf, widthOf } from "./block-text";

/** The straighter placement takes time that grows much faster than the graph. */
const MOST_BLOCKS_PLACED_WITH_CARE = 150;

let script: Promise<string> | undefined;

/** Lays the graph out in a worker, so that a large one neither freezes the page nor delays the next. */
export async function layOut(graph: Graph, signal: AbortSignal): Promise<ElkNode> {
  // A webview can start a worker only from a blob.
  script ??= fetch(document.body.dataset.layoutWorker ?? "").then(async (response) =>
    URL.createObjectURL(await response.blob()),
  );
  const workerUrl = await script;
  signal.throwIfAborted();
  const elk = new ELK({ workerUrl, algorithms: ["layered"] });
  signal.addEventListener("abort", () => elk.terminateWorker());
  try {
    return await elk.layout(describe(graph));
  } finally {
    elk.terminateWorker();
  }
}

function describe(graph: Graph): ElkNode {
  const small = graph.nodes.length <= MOST_BLOCKS_PLACED_WITH_CARE;
  return {
    id: "function",
    layoutOptions: {
      "elk.algorithm": "layered",
      "elk.direction": "DOWN",
      // Then the edges that point up are the loops' back edges.
      "elk.layered.cycleBreaking.strategy": "DEPTH_FIRST",
      "elk.layered.nodePlacement.strategy": small ? "NETWORK_SIMPLEX" : "BRANDES_KOEPF",
      "elk.layered.thoroughness": small ? "7" : "1",
      "elk.layered.spacing.nodeNodeBetweenLayers": "18",
      "elk.layered.spacing.edgeNodeBetweenLayers": "12",
      "elk.spacing.nodeNode": "18",
    },
    children: graph.nodes.map((block, index) => {
      const lines = linesOf(block, graph).map(({ text }) => text);
      return {
        id: String(index),
        width: widthOf(lines) + 2 * INSET,
        height: lines.length * LINE_HEIGHT + INSET,
      };
    }),
    edges: graph.edges.map(({ from, to, label }, index) => ({
      id: `edge${index}`,
      sources: [String(from)],
      targets: [String(to)],
      labels: label === "" ? [] : [{ text: label, width: widthOf([label]), height: FONT_SIZE }],
    })),
  };
}
