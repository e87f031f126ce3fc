export { startGithub } from "../github/server.ts";
