// Asks the server at the given URL about plan.json with OPA's own client, and prints the answers.

import { readFileSync } from "node:fs";

import { OPAClient } from "@open-policy-agent/opa";

const client = new OPAClient(process.argv[2]);
const plan = JSON.parse(readFileSync("plan.json", "utf8"));

console.log(
  JSON.stringify({
    allow: await client.evaluate("poolguard/allow", plan),
    deny: await client.evaluate("poolguard/deny", plan),
    warn: await client.evaluate("poolguard/warn", plan),
    allowsNamespace: await client.evaluate("poolguard/allow", { apiVersion: "v1", kind: "Namespace" }),
    version: await client.evaluate("team/version", plan),
    unknownPath: await client.evaluate("poolguard/alow", plan).catch(() => "rejected"),
  }),
);
