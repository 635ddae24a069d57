import { axisBottom, axisLeft } from "d3-axis";
import { scaleLinear } from "d3-scale";
import { pointer } from "d3-selection";
import { area, curveStepAfter } from "d3-shape";
import type { Pressure } from "../../src/protocol";
import { linkTo, send, type Picture, type Root } from "../host";
import { count } from "../wording";

const HEIGHT = 180;
const MARGIN = { top: 20, right: 16, bottom: 22, left: 40 };
const MOST_NAMES = 8;

/** Draws the words that are live after each instruction, along the lines of the function. */
export function drawPressure(root: Root, pressure: Pressure): Picture {
  const header = root.append("header");
  header.append("h1").text(pressure.function).attr("title", pressure.function);
  header
    .append("span")
    .classed("faint", true)
    .text("Live 32-bit words by line, estimated before any pass");
  const svg = root.append("svg").classed("chart", true).attr("height", HEIGHT);
  describePeak(root, pressure);

  const points = pressure.lines.map((line, index): [number, number] => [
    line,
    pressure.words[index] ?? 0,
  ]);
  const first = pressure.lines[0] ?? 0;
  const end = (pressure.lines.at(-1) ?? 0) + 1;
  const x = scaleLinear().domain([first, end]).clamp(true);
  const y = scaleLinear([0, Math.max(1, pressure.peak)], [HEIGHT - MARGIN.bottom, MARGIN.top]).nice(
    4,
  );
  const outline = area(
    ([line]) => x(line),
    y(0),
    ([, words]) => y(words),
  ).curve(curveStepAfter);

  const wordsAxis = svg
    .append("g")
    .classed("axis", true)
    .attr("transform", `translate(${MARGIN.left},0)`);
  const linesAxis = svg
    .append("g")
    .classed("axis", true)
    .attr("transform", `translate(0,${y(0)})`);
  const shape = svg.append("path").classed("pressure", true);
  const peak = svg
    .append("circle")
    .classed("peak", true)
    .attr("r", 3.5)
    .attr("cy", y(pressure.peak));
  const marker = svg.append("line").classed("marker", true).attr("y1", MARGIN.top).attr("y2", y(0));
  const reading = svg.append("text").classed("reading", true).attr("x", MARGIN.left).attr("y", 12);

  let cursor = -1;
  const mark = (line: number) => {
    const words = line < end ? points.findLast(([each]) => each <= line)?.[1] : undefined;
    marker
      .attr("visibility", words === undefined ? "hidden" : null)
      .attr("x1", x(line + 0.5))
      .attr("x2", x(line + 0.5));
    reading.text(words === undefined ? "" : `Line ${line + 1}: ${count(words, "word")}`);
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
    wordsAxis.call(
      axisLeft(y)
        .tickValues(y.ticks(4).filter(Number.isInteger))
        .tickFormat(String)
        .tickSize(MARGIN.left - right),
    );
    shape.attr("d", outline([...points, [end, 0]]));
    peak.attr("cx", x(pressure.peakLine + 0.5));
    mark(cursor);
  };
  resize();
  window.addEventListener("resize", resize);
  return {
    markCursor: (line) => mark((cursor = line)),
    dispose: () => window.removeEventListener("resize", resize),
  };
}

function describePeak(root: Root, { peak, peakLine, liveAtPeak }: Pressure): void {
  const others = liveAtPeak.length - MOST_NAMES;
  const names =
    liveAtPeak.slice(0, MOST_NAMES).join(", ") + (others > 0 ? ` and ${others} more` : "");
  const sentence = root.append("p").classed("peak", true);
  sentence.append("span").text(`The peak is ${count(peak, "word")}, on `);
  sentence
    .append("a")
    .text(`line ${peakLine + 1}`)
    .call(linkTo(() => peakLine));
  sentence.append("span").text(names === "" ? "." : `: ${names}.`);
}
