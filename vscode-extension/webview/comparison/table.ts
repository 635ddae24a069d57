import type { Figures } from "../../src/protocol";
import type { FromPage } from "../../src/panels/messages";
import { figuresOf, headingOf, isCostly, textOf } from "../figures";
import { send, type Root } from "../host";
import "./comparison.css";

/** One way to compile a function. */
export interface Row {
  title: string;
  detail: string;
  figures: Figures | undefined;
  marked?: boolean;
  button?: { label: string; message: FromPage };
}

/** Draws the ways under each other, with the figures that tell something. */
export function drawComparison(root: Root, heading: string, rows: Row[], always: string[]): void {
  const all = rows.flatMap(({ figures }) => figures ?? []);
  const keys = figuresOf(all).filter(
    (key) =>
      always.includes(key) ||
      all.some((each) => isCostly(key, each[key])) ||
      (all.some((each) => each[key]) && new Set(all.map((each) => each[key])).size > 1),
  );
  const table = root.append("table");
  table
    .append("thead")
    .append("tr")
    .selectAll("th")
    .data([heading, ...keys.map(headingOf), ""])
    .join("th")
    .classed("number", (_, index) => index > 0)
    .text((text) => text);
  const lines = table
    .append("tbody")
    .selectAll("tr")
    .data(rows)
    .join("tr")
    .classed("current", ({ marked = false }) => marked);
  const names = lines.append("td").classed("way", true);
  names.append("div").text(({ title }) => title);
  names
    .append("div")
    .classed("faint", true)
    .text(({ detail }) => detail);
  lines
    .selectAll("td.number")
    .data(({ figures }) => keys.map((key) => ({ key, value: figures?.[key] })))
    .join("td")
    .classed("number", true)
    .classed("faint", ({ value }) => !value)
    .classed("costly", ({ key, value }) => isCostly(key, value))
    .text(({ value }) => textOf(value));
  lines
    .append("td")
    .append("div")
    .classed("actions", true)
    .selectAll("button")
    .data(({ button }) => (button ? [button] : []))
    .join("button")
    .text(({ label }) => label)
    .on("click", (_, { message }) => send(message));
}
