import type { Field, Frame, Place } from "../../src/protocol";
import { linkBy, linkTo, send, showAnswers, type Picture, type Root } from "../host";
import { count } from "../wording";
import { drawScale } from "./scale";
import "./frame.css";

showAnswers(drawFrame);

function drawFrame(root: Root, frame: Frame): Picture {
  const padding = frame.fields
    .filter(({ kind }) => kind === "padding")
    .reduce((sum, { size }) => sum + size, 0);
  const header = root.append("header");
  header
    .append("h1")
    .text(frame.title ?? `@${frame.function}`)
    .attr("title", frame.function);
  header
    .append("span")
    .classed("faint", true)
    .text(
      `${count(frame.size, "byte")}, aligned to ${frame.align}, ${padding} of padding · ${frame.runTitle}`,
    );
  header
    .append("div")
    .classed("actions", true)
    .append("button")
    .text("Split functions")
    .on("click", () => send({ kind: "split" }));

  const figure = root.append("div").classed("frame", true);
  const scale = figure.append("svg").attr("aria-label", "The fields, to scale");
  const table = figure.append("table");
  table
    .append("thead")
    .append("tr")
    .selectAll("th")
    .data(["Offset", "Bytes", "Holds"])
    .join("th")
    .classed("number", (_, column) => column < 2)
    .text(String);
  const rows = table
    .append("tbody")
    .selectAll<HTMLTableRowElement, Field>("tr")
    .data(frame.fields)
    .join("tr")
    .attr("class", ({ kind }) => kind);
  rows
    .append("td")
    .classed("number faint", true)
    .text(({ offset }) => offset);
  rows
    .append("td")
    .classed("number", true)
    .text(({ size }) => size);

  const holds = rows.append("td").append("div").classed("holds", true);
  const values = holds
    .selectAll("span")
    .data((field) => field.places.map((place) => ({ ...place, shared: isShared(field) })))
    .join("span");
  values
    .append("a")
    .text(nameOf)
    .attr("title", ({ name }) => name)
    .call(linkTo(({ line }) => line));
  values
    .selectAll("a.source")
    .data(({ source }) => (source?.uri === undefined ? [] : [{ ...source, uri: source.uri }]))
    .join("a")
    .classed("source", true)
    .text(({ label }) => label)
    .call(linkBy(({ uri, line }) => ({ kind: "source", uri, line })));
  values
    .filter(({ shared }) => shared)
    .append("span")
    .classed("faint", true)
    .text(({ size }) => ` (${count(size, "byte")})`);
  holds
    .filter(({ places }) => places.length === 0)
    .append("span")
    .classed("faint", ({ kind }) => kind === "padding")
    .text(({ description }) => description);
  holds
    .append("span")
    .classed("type faint", true)
    .text(({ type }) => type ?? "")
    .attr("title", ({ type }) => type ?? null);
  holds
    .filter(({ kind }) => ["alloca", "spill", "promise"].includes(kind))
    .append("span")
    .classed("kind", true)
    .text((field) => (isShared(field) ? sharing(field) : field.kind));
  holds
    .filter((field) => noteOn(field) !== "")
    .append("span")
    .classed("note faint", true)
    .text(noteOn)
    .attr("title", ({ values }) => values.join("\n"));

  // Rows wrap, so where each is can be known only once the table is laid out.
  const resized = new ResizeObserver(() => drawScale(scale, frame, rows.nodes()));
  table.each((_, index, nodes) => nodes[index] && resized.observe(nodes[index]));
  return {
    markCursor: (cursor) =>
      rows.classed("current", ({ places }) => places.some(({ line }) => line === cursor)),
    dispose: () => resized.disconnect(),
  };
}

function nameOf({ name, variable, temporary }: Place): string {
  return variable ?? (temporary === undefined ? name : `temporary ${temporary}`);
}

/** What the description says beyond the names, such as the function a value was inlined from. */
function noteOn({ description, places }: Field): string {
  const names = places.map(({ name }) => name).join(", ");
  if (names === "") {
    return "";
  }
  if (places.some(({ source }) => source !== undefined)) {
    return description.startsWith("derived from") ? "derived by a pass" : "";
  }
  return `${description} `.startsWith(`${names} `)
    ? description.slice(names.length).trim()
    : description;
}

function isShared({ kind, size, places }: Field): boolean {
  return kind === "alloca" && (places.length > 1 || places.some((place) => place.size < size));
}

/** An alloca that a pass made has no name to count. */
function sharing({ places }: Field): string {
  return places.length > 1 ? `shared by ${places.length}` : "shared";
}
