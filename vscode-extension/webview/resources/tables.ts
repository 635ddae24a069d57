import type { ResourceRow } from "../../src/protocol";
import { figuresOf, headingOf, isCostly, textOf } from "../figures";
import { linkTo, type Root } from "../host";

/** The column that the user sorted by, which outlasts the redrawing after an edit. */
let sortedBy: string | undefined;

const WORDS = ["function", "limitedBy"];

/** One table for each run, as they do not measure the same things. */
export function drawTables(root: Root, rows: ResourceRow[], current: string | undefined): void {
  if (rows.length === 0) {
    root
      .append("p")
      .classed("faint", true)
      .text("There are no figures: LLVM has generated no code for this text.");
  }
  for (const [run, title] of new Map(rows.map((row) => [row.run, row.runTitle]))) {
    root.append("h2").text(title);
    drawTable(
      root,
      rows.filter((row) => row.run === run),
      current,
    );
  }
}

function drawTable(root: Root, rows: ResourceRow[], current: string | undefined): void {
  const figures = figuresOf(rows);
  // Columns of nothing but zeros would push the others out of a narrow view.
  const shown = figures.filter((key) => rows.some((row) => row[key]));
  const zero = figures.filter((key) => !shown.includes(key));

  const table = root.append("div").classed("table", true).append("table");
  const headings = table
    .append("thead")
    .append("tr")
    .selectAll("th")
    .data(["function", ...shown])
    .join("th")
    .classed("number", (key) => key !== "function");
  const body = table
    .append("tbody")
    .selectAll("tr")
    .data(rows)
    .join("tr")
    .classed("current", (row) => row.function === current);
  body
    .append("td")
    .classed("name", true)
    .append("a")
    .text((row) => row.title ?? row.function)
    .attr("title", (row) => row.function)
    .call(linkTo(({ line }) => line));
  body
    .selectAll("td.number")
    .data((row) => shown.map((key) => ({ key, value: row[key] })))
    .join("td")
    .classed("number", true)
    .classed("faint", ({ value }) => !value)
    .classed("costly", ({ key, value }) => isCostly(key, value))
    .text(({ value }) => textOf(value));
  const explained = rows.find((row) => row.function === current)?.occupancyText;
  if (explained !== undefined) {
    root.append("p").classed("occupancy", true).text(explained);
  }
  if (zero.length > 0) {
    root
      .append("p")
      .classed("faint", true)
      .text(`None in any function: ${zero.map(headingOf).join(", ")}.`);
  }

  const sort = (key: string) => {
    sortedBy = key;
    const direction = WORDS.includes(key) ? "ascending" : "descending";
    headings.attr("aria-sort", (each) => (each === key ? direction : null));
    body.sort((a, b) => compare(a, b, key) || a.line - b.line);
  };
  headings
    .append("button")
    .text(headingOf)
    .attr("title", "Sort")
    .on("click", (_, key) => sort(key));
  if (sortedBy !== undefined && ["function", ...shown].includes(sortedBy)) {
    sort(sortedBy);
  }
}

/** Words go up, and figures down. */
function compare(a: ResourceRow, b: ResourceRow, key: string): number {
  if (!WORDS.includes(key)) {
    return Number(b[key] ?? -1) - Number(a[key] ?? -1);
  }
  const word = (row: ResourceRow) =>
    key === "function" ? (row.title ?? row.function) : (row.limitedBy ?? "");
  return word(a).localeCompare(word(b), "en", { numeric: true });
}
