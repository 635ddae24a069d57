import { axisBottom, axisLeft } from "d3-axis";
import { scaleLinear } from "d3-scale";
import { pointer } from "d3-selection";
import { area, curveStepAfter } from "d3-shape";
import type { Pressure, PressureLine } from "../../src/protocol";
import { send, type Picture, type Root } from "../host";
import { count } from "../wording";

const HEIGHT = 220;
const MARGIN = { top: 24, right: 72, bottom: 22, left: 40 };
const LABEL_HEIGHT = 12;

/** A line across the chart. */
interface Level {
  registers: number;
  label: string;
  isLimit: boolean;
}

/** Draws the live registers along the lines of the function, with the limit and the occupancy. */
export function drawPressure(root: Root, pressure: Pressure): Picture {
  const svg = root
    .append("svg")
    .classed("chart", true)
    .classed("estimated", pressure.estimated)
    .attr("height", HEIGHT);
  const points = pressure.lines.map(({ line, registers }): [number, number] => [line, registers]);
  const first = pressure.lines[0]?.line ?? 0;
  const end = (pressure.lines.at(-1)?.line ?? 0) + 1;
  const x = scaleLinear().domain([first, end]).clamp(true);
  const top = Math.max(1, pressure.peak, pressure.limit ?? 0);
  const y = scaleLinear([0, top], [HEIGHT - MARGIN.bottom, MARGIN.top]);
  const outline = area(
    ([line]) => x(line),
    y(0),
    ([, registers]) => y(registers),
  ).curve(curveStepAfter);

  const registersAxis = svg
    .append("g")
    .classed("axis", true)
    .attr("transform", `translate(${MARGIN.left},0)`);
  const linesAxis = svg
    .append("g")
    .classed("axis", true)
    .attr("transform", `translate(0,${y(0)})`);
  const shape = svg.append("path").classed("pressure", true);
  const levels = svg
    .selectAll("g.level")
    .data(levelsOf(pressure, y))
    .join("g")
    .classed("level", true)
    .classed("limit", ({ isLimit }) => isLimit)
    .attr("transform", ({ registers }) => `translate(0,${y(registers)})`);
  const rules = levels.append("line").attr("x1", MARGIN.left);
  const labels = levels
    .append("text")
    .attr("dy", "0.32em")
    .text(({ label }) => label);
  const peak = svg
    .append("circle")
    .classed("peak", true)
    .attr("r", pressure.peakLine === undefined ? 0 : 3.5)
    .attr("cy", y(pressure.peak));
  const marker = svg.append("line").classed("marker", true).attr("y1", MARGIN.top).attr("y2", y(0));
  const reading = svg.append("text").classed("reading", true).attr("x", MARGIN.left).attr("y", 12);

  let cursor = -1;
  const mark = (line: number) => {
    const here = line < end ? pressure.lines.findLast((each) => each.line <= line) : undefined;
    marker
      .attr("visibility", here === undefined ? "hidden" : null)
      .attr("x1", x(line + 0.5))
      .attr("x2", x(line + 0.5));
    reading.text(here === undefined ? "" : read(line, here, pressure.unit));
  };
  const lineAt = (event: MouseEvent) => Math.min(end - 1, Math.floor(x.invert(pointer(event)[0])));
  svg
    .on("mousemove", (event: MouseEvent) => mark(lineAt(event)))
    .on("mouseleave", () => mark(cursor))
    .on("click", (event: MouseEvent) => send({ kind: "reveal", line: lineAt(event) }));

  const resize = () => {
    const right = (svg.node()?.clientWidth ?? 0) - MARGIN.right;
    x.range([MARGIN.left, right]);
    // The editor counts lines from 1, and a line's number belongs under its middle.
    const numbers = x.copy().domain([first + 0.5, end + 0.5]);
    linesAxis.call(
      axisBottom(numbers)
        .tickValues(numbers.ticks(right / 80).filter(Number.isInteger))
        .tickFormat(String)
        .tickSizeOuter(0),
    );
    registersAxis.call(
      axisLeft(y)
        .tickValues(y.ticks(4).filter(Number.isInteger))
        .tickFormat(String)
        .tickSize(pressure.limit === undefined ? MARGIN.left - right : 3),
    );
    shape.attr("d", outline([...points, [end, 0]]));
    rules.attr("x2", right);
    labels.attr("x", right + 6);
    peak.attr("cx", x((pressure.peakLine ?? 0) + 0.5));
    mark(cursor);
  };
  resize();
  window.addEventListener("resize", resize);
  return {
    markCursor: (line) => mark((cursor = line)),
    dispose: () => window.removeEventListener("resize", resize),
  };
}

/** The limit, and under it each step of the occupancy, of which those with room get a label. */
function levelsOf(pressure: Pressure, y: (registers: number) => number): Level[] {
  const { limit, steps = [], occupancyUnit = "wave" } = pressure;
  if (limit === undefined) {
    return [];
  }
  const levels = [{ registers: limit, label: `limit ${limit}`, isLimit: true }];
  let labelled = y(limit);
  for (const { registers, occupancy } of steps
    .toReversed()
    .filter((each) => each.registers < limit)) {
    const hasRoom = y(registers) - labelled >= LABEL_HEIGHT;
    labelled = hasRoom ? y(registers) : labelled;
    levels.push({
      registers,
      label: hasRoom ? count(occupancy, occupancyUnit) : "",
      isLimit: false,
    });
  }
  return levels;
}

function read(line: number, here: PressureLine, unit: string): string {
  const { registers, vgprs, agprs, sgprs } = here;
  const parts = [
    `${vgprs ?? registers} ${unit}`,
    agprs ? `${agprs} AGPRs` : undefined,
    sgprs === undefined ? undefined : `${sgprs} SGPRs`,
  ];
  const place = here.line === line ? "" : `no machine code; line ${here.line + 1} has `;
  return `Line ${line + 1}: ${place}${parts.filter(Boolean).join(", ")}`;
}
