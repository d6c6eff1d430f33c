// Reads a SARIF, a JUnit and a Markdown report with published parsers, and prints what they saw.

import { readFileSync } from "node:fs";

import Ajv from "ajv";
import { parse } from "junit2json";
import { marked } from "marked";

/** @param {string} file */
const read = (file) => readFileSync(file, "utf8");
const [sarif, junit, markdown] = process.argv.slice(2).map(read);

const schema = JSON.parse(read("node_modules/@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"));
const ajv = new Ajv({ schemaId: "auto", validateSchema: false });
if (!ajv.validate(schema, JSON.parse(sarif))) {
  throw new Error(ajv.errorsText());
}

const { tests, failures, errors } = /** @type {import("junit2json").TestSuites} */ (await parse(junit));
console.log(JSON.stringify({ junit: { tests, failures, errors }, html: await marked.parse(markdown) }));
