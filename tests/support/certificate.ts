import { tempFolder } from "./folders.ts";
import { exec } from "./stack.ts";

/** The files of a new key and its certificate, for names such as `DNS:localhost`. */
export async function selfSigned(names: string): Promise<string[]> {
  const [key = "", cert = ""] = ["key", "cert"].map((name) => `${tempFolder()}/${name}.pem`);
  await exec("openssl", [
    ...["req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes"],
    ...["-keyout", key, "-out", cert, "-subj", "/CN=test", "-addext", `subjectAltName=${names}`],
  ]);
  return [key, cert];
}
