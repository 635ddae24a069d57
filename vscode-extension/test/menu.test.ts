import assert from "node:assert/strict";
import { it } from "node:test";
import manifest from "../package.json";

it("has each command in the irlens menu, or on the view that it is about", () => {
  const { commandPalette, ...menus } = manifest.contributes.menus;
  const placed = Object.values(menus)
    .flat()
    .flatMap((item) => ("command" in item ? [item.command] : []));
  const homeless = manifest.contributes.commands
    .map(({ command }) => command)
    .filter((command) => !placed.includes(command));
  assert.deepEqual(homeless, []);
  assert.ok(commandPalette.every(({ command }) => placed.includes(command)));
});
