import type { Pressure } from "../../src/protocol";
import { linkTo, type Root } from "../host";

const MOST_NAMES = 4;

/** Says where the peak is, how it stands to the limit, and what is live there. */
export function describePeak(root: Root, pressure: Pressure): void {
  const { peak, peakLine, unit, limitText, excess = 0, inMemory, note, liveAtPeak } = pressure;
  const sentence = root.append("p").classed("peak", true);
  sentence.append("span").text(`The peak is ${peak} ${unit}`);
  if (peakLine !== undefined) {
    sentence.append("span").text(", on ");
    sentence
      .append("a")
      .text(`line ${peakLine + 1}`)
      .call(linkTo(() => peakLine));
  }
  const spilled = inMemory && `${inMemory} more are in local memory by then.`;
  const amount = `${inMemory ? "about" : "at least"} ${excess}`;
  const toGo = excess > 0 ? `To end the spills, ${amount} have to go.` : undefined;
  sentence.append("span").text([".", spilled, limitText, toGo, note].filter(Boolean).join(" "));

  const rows = root
    .append("table")
    .classed("groups", true)
    .selectAll("tr")
    .data(liveAtPeak)
    .join("tr");
  rows
    .append("td")
    .classed("number", true)
    .text(({ registers }) => registers);
  rows
    .append("td")
    .classed("share", true)
    .append("div")
    .style("width", ({ registers }) => `${Math.min(100, (100 * registers) / Math.max(1, peak))}%`);
  rows.append("td").text(({ description }) => description);
  rows
    .append("td")
    .classed("name faint", true)
    .text(
      ({ values }) =>
        values.slice(0, MOST_NAMES).join(", ") + (values.length > MOST_NAMES ? ", …" : ""),
    );
}
