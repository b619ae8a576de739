// Shows select converging, and then prints the best terms: node watch.js ADDRESS GENES.txt NAMESPACE
import { readFileSync } from "node:fs";
import { connect } from "./client.js";

const [address, path, namespace] = process.argv.slice(2);
const genes = readFileSync(path, "utf8").trim().split(/\s+/);

const client = connect(address);
for await (const response of client.sample({ genes, universe: { namespace }, options: { method: "METHOD_SELECT", top: 10 } })) {
  /** @type {import("./generated/bayora/v1/SampleResponse.js").SampleResponse__Output} */
  const { diagnostics, rows } = response;
  if (diagnostics?.iterations) {
    const { fraction, largestMcse } = diagnostics;
    process.stderr.write(`${(100 * fraction).toFixed(0)}%  largest MCSE ${largestMcse.toFixed(4)}${fraction < 1 ? "\r" : "\n"}`);
  }
  for (const row of rows?.rows ?? []) console.log([row.term, row.posterior, row.name].join("\t"));
}
client.close();
