import type { WhatIf } from "../../src/protocol";
import { showAnswers, type Picture, type Root } from "../host";
import { drawComparison, type Row } from "./table";

showAnswers(drawWhatIf);

function drawWhatIf(root: Root, answer: WhatIf): Picture {
  const { now, trials, version } = answer;
  const header = root.append("header");
  header.append("h1").text(answer.title ?? `@${answer.function}`);
  header.append("span").classed("faint", true).text(answer.runTitle);
  root.append("p").classed("verdict", true).text(answer.verdict);
  const tried = trials.map(({ change, obligation, resources, best, edits }): Row => ({
    title: change,
    detail: resources ? obligation : "LLVM fails with it.",
    figures: resources,
    marked: best,
    button: resources && { label: "Apply", message: { kind: "apply", version, edits } },
  }));
  drawComparison(
    root,
    "Change",
    [{ title: "As it is", detail: now.occupancyText ?? "", figures: now }, ...tried],
    ["vgprs", "registers", "vgprSpills", "spillStoreBytes", "occupancy"],
  );
  return { markCursor: () => undefined };
}
