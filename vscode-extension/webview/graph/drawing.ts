import type { Selection } from "d3-selection";
import { line } from "d3-shape";
import type { ElkExtendedEdge, ElkNode, ElkPoint } from "elkjs/lib/elk-api";
import type { Block, Graph } from "../../src/protocol";
import { linkTo } from "../host";
import { FONT_SIZE, INSET, LINE_HEIGHT, linesOf } from "./block-text";

export type Canvas = Selection<SVGSVGElement, unknown, HTMLElement, unknown>;

/** Draws blocks and edges where the layout put them. */
export function drawLayout(svg: Canvas, graph: Graph, layout: ElkNode): void {
  svg
    .attr("viewBox", `0 0 ${layout.width ?? 0} ${layout.height ?? 0}`)
    .attr("font-size", FONT_SIZE);
  svg
    .append("marker")
    .attr("id", "arrow")
    .attr("viewBox", "0 0 8 8")
    .attr("refX", 8)
    .attr("refY", 4)
    .attr("markerUnits", "userSpaceOnUse")
    .attr("markerWidth", 8)
    .attr("markerHeight", 8)
    .attr("orient", "auto")
    .append("path")
    .attr("d", "M0,0L8,4L0,8z");

  const route = line<ElkPoint>(
    ({ x }) => x,
    ({ y }) => y,
  );
  const edges = svg
    .selectAll(".edge")
    .data(layout.edges ?? [])
    .join("g")
    .classed("edge", true)
    .classed("back", pointsUp);
  edges
    .append("path")
    .attr("marker-end", "url(#arrow)")
    .attr("d", (edge) => route(pointsOf(edge)));
  edges
    .selectAll("text")
    .data(({ labels }) => labels ?? [])
    .join("text")
    .attr("x", ({ x }) => x ?? 0)
    .attr("y", ({ y = 0 }) => y + FONT_SIZE - 2)
    .text(({ text }) => text ?? "");

  const box = (index: number): Partial<ElkNode> => layout.children?.[index] ?? {};
  const blocks = svg
    .selectAll<SVGGElement, Block>(".block")
    .data(graph.nodes)
    .join("g")
    .classed("block", true)
    .classed("suspends", ({ suspends }) => suspends)
    .classed("divergent", ({ divergent }) => divergent)
    .classed("spills", ({ spills, reloads }) => spills + reloads > 0)
    .attr("transform", (_, index) => `translate(${box(index).x ?? 0},${box(index).y ?? 0})`)
    .call(linkTo((block) => block.line));
  blocks.append("title").text(({ name, preview }) => [`${name}:`, ...preview].join("\n"));
  blocks
    .append("rect")
    .attr("rx", 4)
    .attr("width", (_, index) => box(index).width ?? 0)
    .attr("height", (_, index) => box(index).height ?? 0);
  blocks
    .selectAll("text")
    .data((block) => linesOf(block, graph))
    .join("text")
    .attr("class", ({ role }) => role)
    .attr("x", INSET)
    .attr("y", (_, index) => (index + 1) * LINE_HEIGHT)
    .text(({ text }) => text);
}

function pointsOf({ sections = [] }: ElkExtendedEdge): ElkPoint[] {
  return sections.flatMap(({ startPoint, bendPoints = [], endPoint }) => [
    startPoint,
    ...bendPoints,
    endPoint,
  ]);
}

function pointsUp(edge: ElkExtendedEdge): boolean {
  const points = pointsOf(edge);
  return edge.sources[0] === edge.targets[0] || (points.at(-1)?.y ?? 0) < (points[0]?.y ?? 0);
}
