import type { Step } from "../../src/passes/protocol";
import type { Results } from "../../src/protocol";
import { linkBy, showAnswers, type Picture, type Root } from "../host";
import "./timeline.css";

interface Row extends Step {
  count: number;
  growth: number;
}

showAnswers(drawTimeline);

function drawTimeline(root: Root, answer: Results["irlens.passList"]): Picture {
  const { start, passes } = answer;
  const first = start?.instructions ?? 0;
  const rows = passes.map((step, index): Row => {
    const count = step.instructions ?? 0;
    return { ...step, count, growth: count - (passes[index - 1]?.instructions ?? first) };
  });
  const most = Math.max(1, first, ...rows.map(({ count }) => count));
  const longest = Math.max(...rows.map(({ microseconds }) => microseconds ?? 0));
  const percent = (count: number) => `${(100 * count) / most}%`;

  const header = root.append("header");
  header.append("h1").text(answer.title ?? answer.function);
  header.append("span").classed("faint", true).text(answer.runTitle);
  root
    .append("p")
    .text(
      `It starts with ${first} instructions and ${start?.allocas ?? 0} allocas. ${answer.ending ?? ""}`,
    );

  const table = root.append("table");
  const heads = table.append("thead").append("tr");
  for (const title of ["", "Instructions", "", "", "Allocas", "ms", "Pass"]) {
    heads
      .append("th")
      .classed("number", title !== "Pass")
      .text(title);
  }
  const lines = table.append("tbody").selectAll("tr").data(rows).join("tr");
  lines.classed("new-tool", ({ tool }, index) => index > 0 && rows[index - 1]?.tool !== tool);
  lines.call(linkBy<Row>(({ step, pass }) => ({ kind: "pass", step, pass })));
  const number = (text: (row: Row) => string | number) =>
    lines.append("td").classed("number", true).text(text);

  number(({ step }) => step).classed("faint", true);
  number(({ count }) => count);
  number(({ growth }) => (growth === 0 ? "" : `${growth > 0 ? "+" : "−"}${Math.abs(growth)}`));
  const bars = lines.append("td").classed("bar", true).append("div");
  bars
    .append("span")
    .classed("kept", true)
    .style("width", ({ count, growth }) => percent(count - Math.max(0, growth)));
  bars
    .append("span")
    .attr("class", ({ growth }) => (growth > 0 ? "added" : "removed"))
    .style("width", ({ growth }) => percent(Math.abs(growth)));
  number(({ allocas }) => allocas ?? "");
  number(({ microseconds }) =>
    microseconds === undefined ? "–" : (microseconds / 1000).toFixed(2),
  ).classed("costly", ({ microseconds }) => microseconds === longest);
  lines
    .append("td")
    .classed("pass", true)
    .attr("title", ({ pass, tool }) => `${tool}: ${pass}`)
    .text(({ pass }) => pass);
  return { markCursor: () => undefined };
}
