import type { AcrossTargets } from "../../src/protocol";
import { send, showAnswers, type Picture, type Root } from "../host";
import { drawComparison, type Row } from "./table";

showAnswers(drawTargets);

function drawTargets(root: Root, answer: AcrossTargets): Picture {
  const header = root.append("header");
  header.append("h1").text(answer.title ?? `@${answer.function}`);
  const compiled = answer.targets.filter((each) => each.resources).map(({ target }) => target);
  if (compiled.length > 1) {
    header
      .append("div")
      .classed("actions", true)
      .append("button")
      .text("Open Side by Side")
      .on("click", () => send({ kind: "assembly", targets: compiled }));
  }
  const rows = answer.targets.map(({ target, runTitle, resources, failure }): Row => ({
    title: runTitle ?? target,
    detail: failure ?? resources?.occupancyText ?? "",
    figures: resources,
    button: resources && { label: "Assembly", message: { kind: "assembly", targets: [target] } },
  }));
  drawComparison(root, "Target", rows, [
    "vgprs",
    "registers",
    "vgprSpills",
    "spillStoreBytes",
    "occupancy",
  ]);
  return { markCursor: () => undefined };
}
