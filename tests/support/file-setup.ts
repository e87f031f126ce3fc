import { afterAll } from "vitest";
import { killLeftoverClis } from "./cli.ts";

afterAll(killLeftoverClis);
