import type { Resources } from "../../src/protocol";
import { showAnswers, type Picture, type Root } from "../host";
import { drawPressure } from "./pressure-chart";
import { drawTables } from "./tables";
import "./resources.css";

showAnswers(drawResources);

function drawResources(root: Root, { resources, pressure }: Resources): Picture {
  const chart = pressure && drawPressure(root, pressure);
  drawTables(root, resources, pressure?.function);
  return chart ?? { markCursor: () => undefined };
}
