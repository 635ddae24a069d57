import { select, type BaseType, type Selection } from "d3-selection";
import type { FromPage, ToPage } from "../src/panels/messages";
import "./page.css";

export type Root = Selection<HTMLElement, unknown, HTMLElement, unknown>;

/** A drawn answer, which can mark the line of the editor's cursor. */
export interface Picture {
  markCursor(line: number): void;
  dispose?(): void;
}

const editor = acquireVsCodeApi();

export function send(message: FromPage): void {
  editor.postMessage(message);
}

/** Makes elements go to a line of the IR, by mouse or keyboard. */
export function linkTo<Datum>(line: (datum: Datum) => number) {
  return linkBy<Datum>((datum) => ({ kind: "reveal", line: line(datum) }));
}

/** Makes elements send a message, by mouse or keyboard. */
export function linkBy<Datum>(message: (datum: Datum) => FromPage) {
  return <Node extends BaseType, Parent extends BaseType, Above>(
    selection: Selection<Node, Datum, Parent, Above>,
  ): void => {
    selection
      .attr("role", "link")
      .attr("tabindex", 0)
      .on("click keydown", (event: Event, datum) => {
        if (!(event instanceof KeyboardEvent) || event.key === "Enter") {
          event.stopPropagation();
          send(message(datum));
        }
      });
  };
}

/** Draws each answer that the extension sends. A notice dims the last picture and leaves it there. */
// eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- it types the messages
export function showAnswers<Data>(draw: (root: Root, data: Data) => Picture): void {
  const root = select<HTMLElement, unknown>("main");
  let picture: Picture | undefined;
  let drawn = "";
  window.addEventListener("message", ({ data: message }: MessageEvent<ToPage<Data>>) => {
    if (message.kind === "cursor") {
      picture?.markCursor(message.line);
      return;
    }
    select("#notice").text(message.kind === "notice" ? message.text : "");
    root.classed("outdated", message.kind === "notice");
    if (message.kind === "data" && JSON.stringify(message.data) !== drawn) {
      drawn = JSON.stringify(message.data);
      picture?.dispose?.();
      root.selectChildren().remove();
      picture = draw(root, message.data);
    }
  });
  send({ kind: "ready" });
}
