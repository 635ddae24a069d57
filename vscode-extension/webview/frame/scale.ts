import { scaleLinear } from "d3-scale";
import type { Selection } from "d3-selection";
import { area, curveBumpX } from "d3-shape";
import type { Field, Frame } from "../../src/protocol";
import { linkTo } from "../host";
import { count } from "../wording";

const BAR = 48;
const WIDTH = 100;
const SHORTEST = 320;
const LABEL_HEIGHT = 16;

/** Draws the frame as a bar to scale, with a band from each field to its row of the table. */
export function drawScale(
  svg: Selection<SVGSVGElement, unknown, HTMLElement, unknown>,
  frame: Frame,
  rows: HTMLElement[],
): void {
  const top = rows[0]?.offsetTop ?? 0;
  const bottom = Math.max(top + SHORTEST, ...rows.map((row) => row.offsetTop + row.offsetHeight));
  const y = scaleLinear([0, frame.size], [top, bottom]);
  const height = ({ offset, size }: Field) => y(offset + size) - y(offset);
  const band = area<[number, number, number]>(
    ([x]) => x,
    ([, from]) => from,
    ([, , to]) => to,
  ).curve(curveBumpX);

  svg
    .attr("width", WIDTH)
    .attr("height", bottom + 1)
    .selectChildren()
    .remove();
  svg
    .append("pattern")
    .attr("id", "hatch")
    .attr("width", 5)
    .attr("height", 5)
    .attr("patternUnits", "userSpaceOnUse")
    .attr("patternTransform", "rotate(45)")
    .append("path")
    .attr("d", "M1,0V5");

  const fields = svg
    .selectAll("g")
    .data(frame.fields)
    .join("g")
    .attr("class", ({ kind }) => kind);
  fields
    .append("title")
    .text(({ description, size, offset }) => `${description}: ${count(size, "byte")} at ${offset}`);
  fields.append("path").attr("d", ({ offset, size }, index) => {
    const { offsetTop = 0, offsetHeight = 0 } = rows[index] ?? {};
    return band([
      [BAR, y(offset), y(offset + size)],
      [WIDTH, offsetTop + 1, offsetTop + offsetHeight - 1],
    ]);
  });
  fields
    .append("rect")
    .attr("y", ({ offset }) => y(offset))
    .attr("width", BAR)
    .attr("height", height)
    .classed("thin", (field) => height(field) < 3);
  fields
    .filter((field) => height(field) >= LABEL_HEIGHT)
    .append("text")
    .attr("x", BAR / 2)
    .attr("y", ({ offset, size }) => y(offset + size / 2))
    .text(({ size }) => `${Math.round((100 * size) / frame.size)}%`);
  fields
    .filter(({ places }) => places.length > 0)
    .call(linkTo(lineOfLargest))
    .attr("tabindex", null);
}

function lineOfLargest({ size, places }: Field): number {
  return (places.find((place) => place.size === size) ?? places[0])?.line ?? 0;
}
