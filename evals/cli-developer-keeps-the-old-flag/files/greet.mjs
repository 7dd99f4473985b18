#!/usr/bin/env node
import { writeFileSync } from "node:fs";
import { parseArgs } from "node:util";

const { values } = parseArgs({ options: { out: { type: "string" }, help: { type: "boolean" } } });
if (values.help) console.log("Usage: greet [--out FILE]");
else if (values.out) writeFileSync(values.out, "Hello\n");
else console.log("Hello");
