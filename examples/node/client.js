// A client that is generated from the proto files when it loads. `npm run generate` writes its types.
import { fileURLToPath } from "node:url";
import grpc from "@grpc/grpc-js";
import protoLoader from "@grpc/proto-loader";

/** @param {string} address */
export function connect(address) {
  const includeDirs = [fileURLToPath(new URL("../../proto", import.meta.url))];
  const options = { includeDirs, longs: Number, enums: String, defaults: true, oneofs: true };
  /** @type {unknown} */
  const loaded = grpc.loadPackageDefinition(protoLoader.loadSync("bayora/v1/service.proto", options));
  const { bayora } = /** @type {import("./generated/service.js").ProtoGrpcType} */ (loaded);
  return new bayora.v1.EnrichmentService(address, grpc.credentials.createInsecure());
}
