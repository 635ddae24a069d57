import type { ResourcesPage } from "../../src/panels/messages";
import type { Pressure, ResourceRow } from "../../src/protocol";
import { send, showAnswers, type Picture, type Root } from "../host";
import { describePeak } from "./peak";
import { drawPressure } from "./pressure-chart";
import { drawTables } from "./tables";
import "./resources.css";

showAnswers(drawResources);

function drawResources(root: Root, { resources, pressure, whyNoPressure }: ResourcesPage): Picture {
  let chart: Picture = { markCursor: () => undefined };
  if (pressure === undefined) {
    root
      .append("p")
      .classed("faint", true)
      .text(whyNoPressure ?? "");
  } else {
    drawHeader(root, pressure, resources);
    chart = drawPressure(root, pressure);
    describePeak(root, pressure);
  }
  drawTables(root, resources, pressure?.function);
  return chart;
}

function drawHeader(root: Root, pressure: Pressure, rows: ResourceRow[]): void {
  const header = root.append("header");
  header
    .append("h1")
    .text(pressure.title ?? `@${pressure.function}`)
    .attr("title", pressure.function);
  header
    .append("span")
    .classed("faint", true)
    .text(`Live ${pressure.unit} by line: ${pressure.method}`);
  const runs = new Map(rows.map((row) => [row.run, row.runTitle]));
  if (runs.size > 1) {
    const choice = header.append("select").attr("aria-label", "Run");
    choice
      .selectAll("option")
      .data([...runs])
      .join("option")
      .attr("value", ([run]) => run)
      .property("selected", ([run]) => run === pressure.run)
      .text(([, title]) => title);
    choice.on("change", () => send({ kind: "run", run: choice.node()?.value ?? pressure.run }));
  }
}
