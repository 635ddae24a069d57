import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { linesCommented } from "../src/assembly/spill-lines";

describe("the lines of spills and reloads", () => {
  it("are told apart by llc's comments", () => {
    const lines = [
      "\tmovq\t%rdi, 8(%rsp) # 8-byte Spill",
      "\tcallq\tSpill",
      "\taddq\t8(%rsp), %rax # 8-byte Folded Reload",
    ];
    assert.deepEqual(linesCommented("Spill", lines), [0]);
    assert.deepEqual(linesCommented("Reload", lines), [2]);
  });

  it("are the instructions of a commented clause", () => {
    const lines = [
      "\ts_clause 0x1 ; 8-byte Folded Spill",
      "\tscratch_store_b32 off, v0, off",
      "\tscratch_store_b32 off, v1, off offset:4",
      "\ts_endpgm",
    ];
    assert.deepEqual(linesCommented("Spill", lines), [1, 2]);
  });
});
