// Analyses every list of a GMT file, and prints its significant terms: node batch.js ADDRESS LISTS.gmt
import { readFileSync } from "node:fs";
import { connect } from "./client.js";

const [address, path] = process.argv.slice(2);
const lists = readFileSync(path, "utf8").trim().split(/\r?\n/).map((line) => line.split("\t"));

const client = connect(address);
const call = client.enrichMany();
call.write({ setup: { options: { significantOnly: true } } });
for (const [tag, , ...genes] of lists) {
  call.write({ list: { tag, genes } });
}
call.end();

for await (const response of call) {
  /** @type {import("./generated/bayora/v1/EnrichManyResponse.js").EnrichManyResponse__Output} */
  const { result } = response;
  if (result?.failure) console.error(`${result.tag}: ${result.failure.message}`);
  for (const row of result?.rows ?? []) console.log([result?.tag, row.term, row.pAdjusted].join("\t"));
}
client.close();
