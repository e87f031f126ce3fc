import { connect } from "node:net";
import { packet } from "../origin/packets.ts";

// Git runs this in place of `ssh`, adding the host and the command to the origin's socket path.
const [socketPath = "", host = "", command = ""] = process.argv.slice(2);

function fail(message: string): never {
  process.stderr.write(`ssh: ${message}\n`);
  process.exit(255);
}

if (!/(^|@)github\.com$/.test(host)) fail(`Could not resolve hostname ${host}`);

const socket = connect(socketPath);
socket.write(packet(command));
process.stdin.pipe(socket).pipe(process.stdout);
socket.on("end", () => process.stdin.destroy());
socket.on("error", (error) => fail(error.message));
