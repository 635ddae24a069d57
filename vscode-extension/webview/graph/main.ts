import type { Block, Graph } from "../../src/protocol";
import { showAnswers, type Picture, type Root } from "../host";
import { count } from "../wording";
import { drawLayout } from "./drawing";
import { layOut } from "./layout";
import "./graph.css";

const SMALLEST_READABLE_ZOOM = 0.8;
const ZOOM_STEP = 1.25;

/** The zoom that the user chose, which outlasts the redrawing after an edit. */
let chosen: { function: string; zoom: number } | undefined;

showAnswers(drawGraph);

function drawGraph(root: Root, graph: Graph): Picture {
  const header = root.append("header");
  header
    .append("h1")
    .text(graph.title ?? graph.function)
    .attr("title", graph.function);
  const summary = header
    .append("span")
    .classed("faint", true)
    .text(`Laying out ${count(graph.nodes.length, "block")}…`);
  const viewport = root.append("div").classed("viewport", true);
  const svg = viewport.append("svg");
  const size = { width: 1, height: 1 };
  let zoom = 1;
  let cursor = -1;

  const markCursor = (line: number) => {
    cursor = line;
    svg
      .selectAll<SVGGElement, Block>(".block")
      .classed("current", (block) => block.line <= line && line <= block.endLine);
    svg
      .select<SVGGElement>(".current")
      .node()
      ?.scrollIntoView({ block: "nearest", inline: "nearest" });
  };
  const zoomTo = (factor: number) => {
    zoom = Math.min(factor, 4);
    svg.attr("width", size.width * zoom).attr("height", size.height * zoom);
    markCursor(cursor);
  };
  const choose = (factor: number) => {
    zoomTo(factor);
    chosen = { function: graph.function, zoom };
  };
  const fitting = () => {
    const { clientWidth = 0, clientHeight = 0 } = viewport.node() ?? {};
    return {
      across: Math.min(1, clientWidth / size.width),
      down: Math.min(1, clientHeight / size.height),
    };
  };

  header
    .append("div")
    .classed("actions", true)
    .selectAll("button")
    .data([
      { label: "−", hint: "Zoom out", next: () => zoom / ZOOM_STEP },
      { label: "+", hint: "Zoom in", next: () => zoom * ZOOM_STEP },
      {
        label: "Fit",
        hint: "Show the whole graph",
        next: () => Math.min(fitting().across, fitting().down),
      },
    ])
    .join("button")
    .text(({ label }) => label)
    .attr("title", ({ hint }) => hint)
    .on("click", (_, { next }) => choose(next()));
  viewport.on(
    "wheel",
    (event: WheelEvent) => {
      if (event.ctrlKey || event.metaKey) {
        event.preventDefault();
        choose(zoom * ZOOM_STEP ** (-event.deltaY / 100));
      }
    },
    { passive: false },
  );

  const superseded = new AbortController();
  layOut(graph, superseded.signal).then(
    (layout) => {
      const counts = `${count(graph.nodes.length, "block")}, ${count(graph.edges.length, "edge")}`;
      const spilling = graph.nodes.some(({ spills, reloads }) => spills + reloads > 0);
      summary.text(spilling && graph.runTitle ? `${counts} · spills on ${graph.runTitle}` : counts);
      drawLayout(svg, graph, layout);
      size.width = layout.width ?? 1;
      size.height = layout.height ?? 1;
      zoomTo(
        chosen?.function === graph.function
          ? chosen.zoom
          : Math.max(SMALLEST_READABLE_ZOOM, fitting().across),
      );
    },
    (failure: unknown) => summary.text(`The graph could not be laid out: ${String(failure)}`),
  );
  return { markCursor, dispose: () => superseded.abort() };
}
